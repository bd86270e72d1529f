#include "pipeline/options/arguments.h"

#include <fmt/format.h>
#include <boost/program_options.hpp>

#include <cmath>

#include "io/base/numbers.h"
#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "io/text/token_scanner.h"

namespace casemill::cli {
namespace {

namespace po = boost::program_options;

po::parsed_options parse_words(const po::options_description& description,
                               const std::vector<std::string>& words) {
  // No guessing: "--f" must not work today and become ambiguous when an option is added.
  const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
  try {
    return po::command_line_parser(words).options(description).style(style).allow_unregistered().run();
  } catch (const po::error& error) {
    throw UsageError(io::printable(error.what()));
  }
}

[[noreturn]] void refuse_unknown(const Options& options, std::string_view word) {
  std::vector<std::string> flags;
  for (const Option& option : options) flags.push_back("--" + std::string(option.name));
  word = word.substr(0, word.find('='));
  const std::string advice =
      word.size() > 2 ? io::suggest(word, std::vector<std::string_view>(flags.begin(), flags.end())) : "";
  throw UsageError(fmt::format("unknown option {}{}", io::quote(word), advice));
}

// Joins each option that takes flags to its value, which Boost would otherwise read as one of ours. An empty
// value is as good as none.
std::vector<std::string> with_flags_attached(const Options& options, const std::vector<std::string>& words) {
  std::vector<std::string> joined;
  const auto operands = std::ranges::find(words, "--");
  for (auto word = words.begin(); word != words.end(); ++word) {
    const bool takes_flags = word + 1 < operands && std::ranges::any_of(options, [&](const Option& option) {
                               return option.value == kFlagsValue && *word == "--" + std::string(option.name);
                             });
    if (!takes_flags) {
      joined.push_back(*word);
    } else if (!(++word)->empty()) {
      joined.push_back(*(word - 1) + '=' + *word);
    }
  }
  return joined;
}

}  // namespace

Arguments::Arguments(const Options& options, const std::vector<std::string>& words) {
  po::options_description description;
  for (const Option& option : options) {
    const std::string names =
        option.letter == 0 ? std::string(option.name) : fmt::format("{},{}", option.name, option.letter);
    if (option.value.empty()) {
      description.add_options()(names.c_str(), "");
    } else {
      description.add_options()(names.c_str(), po::value<std::string>(), "");
    }
  }
  for (const po::option& found : parse_words(description, with_flags_attached(options, words)).options) {
    if (found.unregistered)
      refuse_unknown(options, found.original_tokens.empty() ? found.string_key : found.original_tokens[0]);
    const std::string value = found.value.empty() ? "" : found.value[0];
    if (found.string_key.empty()) {
      operands_.push_back(value);
    } else if (!found.value.empty() &&
               (value.empty() || (value.starts_with("--") && found.original_tokens.size() > 1))) {
      throw UsageError(fmt::format("--{} needs a value, got {}", found.string_key, io::quote(value)));
    } else if (has(found.string_key) && !value.empty() &&
               !std::ranges::find(options, found.string_key, &Option::name)->may_repeat) {
      throw UsageError(fmt::format("--{} is given twice", found.string_key));
    } else {
      values_.emplace(found.string_key, value);
    }
  }
}

std::string Arguments::text(std::string_view name) const {
  return has(name) ? values_.find(name)->second : "";
}

std::vector<std::string> Arguments::texts(std::string_view name) const {
  std::vector<std::string> all;
  for (auto [given, end] = values_.equal_range(name); given != end; ++given) all.push_back(given->second);
  return all;
}

std::string Arguments::required(std::string_view name) const {
  require(name);
  return text(name);
}

std::optional<std::uint64_t> Arguments::integer(std::string_view name, std::uint64_t low,
                                                std::uint64_t high) const {
  if (!has(name)) return {};
  const io::Number number = io::parse_number(text(name));
  if (number.kind == io::Number::Kind::kUnsigned && number.magnitude >= low && number.magnitude <= high)
    return number.magnitude;
  throw UsageError(fmt::format("--{} must be a whole number between {} and {}, got {}", name, low, high,
                               io::quote(text(name))));
}

std::optional<double> Arguments::real(std::string_view name, double low, double high) const {
  if (!has(name)) return {};
  const std::string given = text(name);
  if (const auto value = io::to_number<double>(given); value && *value >= low && *value <= high) return value;
  throw UsageError(
      fmt::format("--{} must be a number between {} and {}, got {}", name, low, high, io::quote(given)));
}

std::optional<std::uint64_t> Arguments::bytes(std::string_view name) const {
  constexpr double kMaxBytes = 1e13;
  static const std::map<std::string_view, double> kUnits{
      {"", 1},     {"b", 1},         {"k", 1e3}, {"kb", 1e3}, {"kib", 1 << 10}, {"m", 1e6},
      {"mb", 1e6}, {"mib", 1 << 20}, {"g", 1e9}, {"gb", 1e9}, {"gib", 1 << 30}};
  if (!has(name)) return {};
  const std::string given = io::lower_case(text(name));
  std::string_view unit = given;
  const double value = io::take_number<double>(unit).value_or(0);
  const double size = kUnits.contains(unit) ? value * kUnits.at(unit) : 0;
  if (size >= 1 && size <= kMaxBytes) return static_cast<std::uint64_t>(size);
  throw UsageError(
      fmt::format("--{} must be a size such as 4000, 64K, 500M or 2G, got {}", name, io::quote(text(name))));
}

void Arguments::require(std::string_view name) const {
  if (!has(name)) throw UsageError(fmt::format("--{} is required", name));
}

void Arguments::refuse_together(std::string_view name, std::initializer_list<std::string_view> others) const {
  for (const std::string_view other : others) {
    if (has(name) && has(other)) throw UsageError(fmt::format("--{} cannot be used with --{}", name, other));
  }
}

void Arguments::needs(std::string_view name, std::string_view other) const {
  if (has(name) && !has(other)) throw UsageError(fmt::format("--{} needs --{}", name, other));
}

void Arguments::expect_at_most_operands(std::size_t count) const {
  if (operands_.size() > count) throw UsageError("unexpected argument " + io::quote(operands_[count]));
}

}  // namespace casemill::cli
