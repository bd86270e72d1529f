#include "io/suite/judge_names.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "io/base/ascii.h"
#include "io/base/quoting.h"

namespace casemill::io {
namespace {

namespace fs = std::filesystem;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string_view extension_of(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  return dot == std::string_view::npos ? "" : name.substr(dot + 1);
}

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of(kDigits) == std::string_view::npos;
}

// Requires: `name` is in lower case.
bool is_source_or_statement(std::string_view name) {
  return is_among(name.substr(0, name.find('.')),
                  {"makefile", "cmakelists", "readme", "license", "licence", "statement"}) ||
         is_among(extension_of(name), {"cpp",  "cc",   "cxx", "hpp",   "py",  "java", "kt",  "rs",   "go",
                                       "pas",  "js",   "sh",  "cmake", "tex", "md",   "pdf", "html", "xml",
                                       "json", "yaml", "yml", "toml",  "zip", "exe",  "png"});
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

bool is_numbered_input(std::string_view name) {
  if (!name.starts_with("input") || !name.ends_with(".txt")) return false;
  const std::string_view number = name.substr(5, name.size() - 9);
  return number.find_first_not_of("0123456789_-.") == std::string_view::npos;
}

}  // namespace

bool is_ignored(std::string_view name, bool is_directory) {
  const std::string lower = lower_case(name);
  if (name.starts_with('.')) return true;
  if (is_directory) {
    return is_among(lower,
                    {"__macosx", "invalid_input", "invalid_inputs", "invalid_answer", "invalid_answers",
                     "invalid_output", "invalid_outputs", "valid_output", "valid_outputs"});
  }
  return name.ends_with('~') || (name.starts_with('#') && name.ends_with('#')) ||
         is_among(extension_of(lower), {"bak", "orig", "swp", "tmp"});
}

std::optional<std::string> JudgeNames::Directory::find(std::string_view name) const {
  std::optional<std::string> found;
  for (auto [entry, end] = by_lower_name.equal_range(lower_case(name)); entry != end; ++entry) {
    if (entry->second == name) return entry->second;
    if (!found || entry->second < *found) found = entry->second;
  }
  return found;
}

const JudgeNames::Directory& JudgeNames::directory(const std::string& path) {
  const auto [known, is_new] = directories_.try_emplace(path);
  Directory& listing = known->second;
  if (!is_new) return listing;

  const fs::path place = path.empty() ? "." : path;
  std::error_code error;
  for (fs::directory_iterator entry(place, error), end; !error && entry != end; entry.increment(error)) {
    listing.names.push_back(entry->path().filename());
    listing.by_lower_name.emplace(lower_case(listing.names.back()), listing.names.back());
  }
  std::ranges::sort(listing.names, natural_less);
  listing.error = error.value();
  listing.real_path = identities_.real_folder(path);
  const bool names_itself = !is_among(place.filename().native(), {"", ".", ".."});
  listing.role = lower_case((names_itself ? place : fs::path(listing.real_path)).filename().native());

  const std::string route = lower_case(listing.real_path + "/ /" + path + '/');
  listing.in_kattis_package =
      route.find("/data/sample/") != std::string::npos || route.find("/data/secret/") != std::string::npos;
  const auto some_input_has = [&](std::string_view extension) {
    return std::ranges::any_of(listing.by_lower_name, [&](const auto& entry) {
      const std::string& name = entry.first;
      return name.ends_with(".in") &&
             listing.by_lower_name.contains(name.substr(0, name.size() - 2).append(extension));
    });
  };
  listing.prefers_out = !listing.in_kattis_package && some_input_has("out") && !some_input_has("ans");
  return listing;
}

std::optional<AnswerPaths> JudgeNames::answer_for(const std::string& folder, const std::string& name) {
  const std::string lower = lower_case(name);
  const Directory& here = directory(folder);
  if (lower.ends_with(".in")) {
    // Build systems' templates, such as Makefile.in, end the same way.
    const std::string stem = lower.substr(0, lower.size() - 3);
    const bool is_template = is_source_or_statement(stem) || stem == "config.h" || stem == "manifest";
    if (is_template && !here.find(stem + ".ans") && !here.find(stem + ".out")) return {};
    return for_dot_in(folder, name);
  }
  if (is_source_or_statement(lower)) return {};
  if (const auto at = numbered_in(lower)) {
    return answer_in(folder,
                     name.substr(0, *at) + in_style_of(name.substr(*at), "out") + name.substr(*at + 2));
  }
  if (here.role == "in") {
    const std::string out = sibling(folder, "out");
    const bool is_answered = directory(out).find(name).has_value();
    const std::string_view extension = extension_of(lower);
    const bool looks_like_data = extension.empty() || extension == "txt" || is_number(extension);
    if (is_answered || (looks_like_data && !is_numbered_input(lower))) return answer_in(out, name);
    if (looks_like_data) {
      const std::string renamed = in_style_of(name, "output") + name.substr(5);
      return answer_in(out, directory(out).find(renamed) ? renamed : name);
    }
  }
  if (is_numbered_input(lower)) {
    const std::string answer = in_style_of(name, "output") + name.substr(5);
    return answer_in(here.role == "input" && !here.find(answer) ? sibling(folder, "output") : folder, answer);
  }
  if (is_number(name) && (here.role == "tests" || here.find(name + ".a")))
    return answer_in(folder, name + ".a");
  return {};
}

AnswerPaths JudgeNames::default_answer_for(const std::string& path) const {
  const std::string answer = path + '.' + (extension_.empty() ? "ans" : extension_);
  return {answer, answer};
}

AnswerPaths JudgeNames::for_dot_in(const std::string& folder, const std::string& name) {
  const Directory& here = directory(folder);
  const std::string stem = name.substr(0, name.size() - 2);
  const auto with = [&](const char* extension) {
    return stem + in_style_of(name.substr(stem.size()), extension);
  };
  const auto ans = here.find(with("ans"));
  const auto out = here.find(with("out"));

  if (here.role == "in" && !here.in_kattis_package && !ans && !out) {
    const std::string answers = sibling(folder, "out");
    if (!extension_.empty()) return answer_in(answers, stem + extension_);
    return answer_in(answers, directory(answers).find(name) ? name : with("out"));
  }
  AnswerPaths paths =
      answer_in(folder, !extension_.empty() ? stem + extension_ : with(here.prefers_out ? "out" : "ans"));
  if (out && !here.prefers_out) {
    paths.other = join_path(folder, *out);
    if (!ans && !here.in_kattis_package && extension_.empty()) paths.stored = paths.other;
  } else if (ans && !extension_.empty()) {
    paths.other = join_path(folder, *ans);
  }
  return paths;
}

AnswerPaths JudgeNames::answer_in(const std::string& folder, const std::string& name) {
  // "a.in" and "A.in" side by side are two tests, and neither may take the other's answer.
  const Directory& here = directory(folder);
  const std::string lower = lower_case(name);
  const bool has_twin = here.by_lower_name.count(lower.substr(0, lower.rfind('.')) + ".in") > 1;
  const std::string path = join_path(folder, has_twin ? name : here.find(name).value_or(name));
  return {path, path};
}

std::string JudgeNames::sibling(const std::string& folder, std::string_view role) {
  const fs::path path(folder);
  const bool names_itself = lower_case(path.filename().native()) == directory(folder).role;
  const std::string parent = names_itself ? path.parent_path().string() : join_path(folder, "..");
  const std::string name = in_style_of(names_itself ? path.filename().native() : "", std::string(role));
  return join_path(parent, directory(parent).find(name).value_or(name));
}

}  // namespace casemill::io
