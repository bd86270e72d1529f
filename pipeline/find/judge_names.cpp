#include "pipeline/find/judge_names.h"

#include <algorithm>
#include <vector>

#include "io/base/ascii.h"
#include "io/base/quoting.h"
#include "io/base/wording.h"

namespace casemill {
namespace {

// What judges call the answer to X.in. If there are several, the first counts.
constexpr std::array<std::string_view, 8> kAnswerExtensions{"ans", "out",    "sol",    "ok",
                                                            "res", "answer", "output", "expected"};
constexpr std::string_view kInpForm = "X.inp";

std::string_view extension_of(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  return dot == std::string_view::npos ? "" : name.substr(dot + 1);
}

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of(io::kDigits) == std::string_view::npos;
}

// Requires: `name` is in lower case.
bool is_source_or_statement(std::string_view name) {
  return io::is_among(name.substr(0, name.find('.')),
                      {"makefile", "cmakelists", "readme", "license", "licence", "statement"}) ||
         io::is_among(
             extension_of(name),
             {"cpp", "cc", "cxx", "hpp",  "py",  "java", "kt",   "rs",  "go",   "pas", "js",  "sh", "cmake",
              "tex", "md", "pdf", "html", "xml", "json", "yaml", "yml", "toml", "zip", "exe", "png"});
}

// `word` in the letter case of `model`: "OUT" for "IN", "Output" for "Input".
std::string in_style_of(std::string_view model, std::string word) {
  const auto is_upper = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  for (std::size_t i = 0; i < word.size() && model.size() > 1; ++i) {
    if (is_upper(model[std::min<std::size_t>(i, 1)])) word[i] -= 'a' - 'A';
  }
  return word;
}

// Where "in" stands in a name such as "stone.in0" or "stone.in.1a".
std::optional<std::size_t> numbered_in(std::string_view name) {
  const std::size_t dot = name.rfind(".in");
  if (dot == std::string_view::npos) return {};
  std::string_view number = name.substr(dot + 3);
  if (number.starts_with('.')) number.remove_prefix(1);
  if (!number.empty() && number.back() >= 'a' && number.back() <= 'z') number.remove_suffix(1);
  return is_number(number) ? std::optional(dot + 1) : std::nullopt;
}

// Whether `name` is `prefix`, then digits and punctuation, then ".txt".
bool is_numbered_text(std::string_view name, std::string_view prefix) {
  if (!name.starts_with(prefix) || !name.ends_with(".txt")) return false;
  const std::string_view number = name.substr(prefix.size(), name.size() - prefix.size() - 4);
  return number.find_first_not_of("0123456789_-.") == std::string_view::npos;
}

}  // namespace

// The part of an input's name that says "input". The answer's name has another word in its place.
struct JudgeNames::Marker {
  std::string_view form;  // The convention's name, such as "X.inp".
  std::size_t offset = 0;
  std::size_t size = 0;
  std::vector<std::string_view> words;  // If several answers exist, the first of them counts.
  std::string_view usual_word;

  [[nodiscard]] std::string replaced(const std::string& name, std::string_view word) const {
    return name.substr(0, offset) + in_style_of(name.substr(offset), std::string(word)) +
           name.substr(offset + size);
  }
};

std::optional<JudgeNames::Marker> JudgeNames::marker_in(std::string_view lower_name) {
  const std::size_t size = lower_name.size();
  const std::string_view extension = extension_of(lower_name);
  if (const auto at = numbered_in(lower_name)) return Marker{"X.inN", *at, 2, {"out", "ou", "ans"}, "out"};
  if (lower_name.ends_with(".in.txt")) return Marker{"X.in.txt", size - 6, 2, {"ans", "out"}, "out"};
  if (extension == "inp") return Marker{kInpForm, size - 3, 3, {"ans", "out"}, "out"};
  if (is_numbered_text(lower_name, "in") && lower_name.find_first_of(io::kDigits) != std::string_view::npos)
    return Marker{"inN.txt", 0, 2, {"ans", "out"}, "out"};
  if (lower_name.starts_with("i.") && is_number(lower_name.substr(2))) return Marker{"I.N", 0, 1, {"o"}, "o"};
  // Such a name has room for two digits, which leaves out the likes of "kernel.i386".
  if (extension.starts_with('i') && extension.size() <= 3 && is_number(extension.substr(1)))
    return Marker{"X.IN", size - extension.size(), 1, {"o"}, "o"};
  return {};
}

const JudgeNames::Directory& JudgeNames::directory(const std::string& path) {
  const auto [known, is_new] = directories_.try_emplace(path);
  Directory& listing = known->second;
  if (!is_new) return listing;

  listing = {io::list_folder(path), identities_.real_folder(path)};
  const bool names_itself = !io::is_among(io::split_path(path).name, {"", ".", ".."});
  listing.role = io::lower_case(io::split_path(names_itself ? path : listing.real_path).name);

  // Either spelling may show the package. The space keeps a match from spanning the two.
  const std::string route = io::lower_case(listing.real_path + "/ /" + path + '/');
  listing.is_sample_or_secret =
      route.find("/data/sample/") != std::string::npos || route.find("/data/secret/") != std::string::npos;
  const auto some_input_has = [&](std::string_view extension) {
    return std::ranges::any_of(listing.by_lower_name, [&](const auto& entry) {
      const std::string& name = entry.first;
      return name.ends_with(".in") &&
             listing.by_lower_name.contains(name.substr(0, name.size() - 2).append(extension));
    });
  };
  const auto* const usual = std::ranges::find_if(kAnswerExtensions, some_input_has);
  if (usual != kAnswerExtensions.end() && !listing.is_sample_or_secret) listing.usual_extension = *usual;
  return listing;
}

std::optional<AnswerPaths> JudgeNames::answer_for(const std::string& folder, const std::string& name) {
  const std::string lower = io::lower_case(name);
  const Directory& here = directory(folder);
  if (lower.ends_with(".in")) {
    // Build systems' templates, such as Makefile.in, end the same way.
    const std::string stem = lower.substr(0, lower.size() - 3);
    const bool is_template = is_source_or_statement(stem) || stem == "config.h" || stem == "manifest";
    if (is_template && !here.find(stem + ".ans") && !here.find(stem + ".out")) return {};
    AnswerPaths paths = for_dot_in(folder, name);
    paths.has_chosen_extension = true;
    return paths;
  }
  if (is_source_or_statement(lower)) return {};
  std::optional<AnswerPaths> marked;
  if (const auto marker = marker_in(lower)) marked = for_marked(folder, name, *marker);
  if (marked && !marked->is_guess) return marked;
  if (here.role == "in") {
    if (auto paths = for_in_folder(folder, name)) return paths;
  }
  if (is_numbered_text(lower, "input")) {
    const std::string answer = in_style_of(name, "output") + name.substr(5);
    return answer_in(here.role == "input" && !here.find(answer) ? sibling(folder, "output") : folder, answer);
  }
  if (is_number(name) && (here.role == "tests" || here.find(name + ".a")))
    return answer_in(folder, name + ".a");
  return marked;
}

AnswerPaths JudgeNames::answer_for_named(const std::string& folder, const std::string& name) {
  if (const auto paths = answer_for(folder, name)) return *paths;
  const std::string answer = io::join_path(folder, name + '.' + (extension_.empty() ? "ans" : extension_));
  return {.answer = answer, .has_chosen_extension = true};
}

std::optional<AnswerPaths> JudgeNames::for_in_folder(const std::string& folder, const std::string& name) {
  const std::string lower = io::lower_case(name);
  const std::string out = sibling(folder, "out");
  if (directory(out).find(name)) return answer_in(out, name);
  const std::string_view extension = extension_of(lower);
  if (!extension.empty() && extension != "txt" && !is_number(extension)) return {};
  if (!is_numbered_text(lower, "input")) return answer_in(out, name);
  const std::string renamed = in_style_of(name, "output") + name.substr(5);
  return answer_in(out, directory(out).find(renamed) ? renamed : name);
}

AnswerPaths JudgeNames::for_marked(const std::string& folder, const std::string& name, const Marker& marker) {
  const Directory& here = directory(folder);
  if (here.role == "in" && directory(sibling(folder, "out")).find(name))
    return answer_in(sibling(folder, "out"), name);

  std::vector<std::string> places{folder};
  if (here.role == "in" || here.role == "input")
    places.push_back(sibling(folder, here.role == "in" ? "out" : "output"));
  std::vector<std::string> existing;
  for (const std::string& place : places) {
    for (const std::string_view word : marker.words) {
      if (const auto answer = directory(place).find(marker.replaced(name, word)))
        existing.push_back(io::join_path(place, *answer));
    }
  }

  AnswerPaths paths;
  if (!extension_.empty() && marker.form == kInpForm) {
    const std::string answer = name.substr(0, marker.offset) + extension_;
    paths = answer_in(folder, answer);
    paths.is_guess = !here.find(answer);
    paths.has_chosen_extension = true;
  } else if (!existing.empty()) {
    paths = {existing[0]};
  } else {
    const std::string_view word = customary_word(folder, marker);
    paths = answer_in(folder, marker.replaced(name, word.empty() ? marker.usual_word : word));
    paths.is_guess = word.empty();
  }
  std::erase(existing, paths.answer);
  if (!existing.empty()) paths.other = existing[0];
  return paths;
}

// The word in the answers to the folder's other inputs of this form, or "" if they have none.
std::string_view JudgeNames::customary_word(const std::string& folder, const Marker& marker) {
  const auto [custom, is_new] = customs_.try_emplace({folder, marker.form});
  if (!is_new) return custom->second;
  const Directory& here = directory(folder);
  for (const std::string_view word : marker.words) {
    for (const auto& [lower, name] : here.by_lower_name) {
      const auto other = marker_in(lower);
      if (other && other->form == marker.form && here.find(other->replaced(lower, word)))
        return custom->second = word;
    }
  }
  return {};
}

AnswerPaths JudgeNames::for_dot_in(const std::string& folder, const std::string& name) {
  const Directory& here = directory(folder);
  const std::string stem = name.substr(0, name.size() - 2);
  const auto with = [&](std::string_view extension) {
    return stem + in_style_of(name.substr(stem.size()), std::string(extension));
  };
  const auto* const existing = std::ranges::find_if(
      kAnswerExtensions, [&](std::string_view extension) { return here.find(with(extension)).has_value(); });
  const bool has_answer = existing != kAnswerExtensions.end();

  if (here.role == "in" && !here.is_sample_or_secret && !has_answer) {
    const std::string answers = sibling(folder, "out");
    if (!extension_.empty()) return answer_in(answers, stem + extension_);
    return answer_in(answers, directory(answers).find(name) ? name : with("out"));
  }
  const std::string_view extension =
      has_answer && !here.is_sample_or_secret ? *existing : here.usual_extension;
  AnswerPaths paths = answer_in(folder, extension_.empty() ? with(extension) : stem + extension_);
  if (has_answer && paths.answer != answer_in(folder, with(*existing)).answer)
    paths.other = answer_in(folder, with(*existing)).answer;
  return paths;
}

AnswerPaths JudgeNames::answer_in(const std::string& folder, const std::string& name) {
  // "a.in" and "A.in" side by side are two tests, and neither may take the other's answer.
  const Directory& here = directory(folder);
  const std::string lower = io::lower_case(name);
  const bool has_twin = here.by_lower_name.count(lower.substr(0, lower.rfind('.')) + ".in") > 1;
  return {io::join_path(folder, has_twin ? name : here.find(name).value_or(name))};
}

// The folder named `role` beside this one, in the letter case that it has, or else in that of this one.
std::string JudgeNames::sibling(const std::string& folder, std::string_view role) {
  const auto [above, own_name] = io::split_path(folder);
  const bool names_itself = io::lower_case(own_name) == directory(folder).role;
  const std::string parent = names_itself ? above : io::join_path(folder, "..");
  const std::string name = in_style_of(names_itself ? own_name : "", std::string(role));
  return io::join_path(parent, directory(parent).find(name).value_or(name));
}

}  // namespace casemill
