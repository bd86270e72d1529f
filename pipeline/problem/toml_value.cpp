#include "pipeline/problem/toml_value.h"

#include <fmt/format.h>
// toml++ 3.3 asserts some things that a malformed file breaks, just before it reports that file. With NDEBUG,
// it would tell the optimiser that they hold.
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>

#include <algorithm>

#include "io/base/quoting.h"
#include "io/base/wording.h"
#include "io/text/real_number.h"
#include "io/text/token_scanner.h"
#include "pipeline/problem/problem.h"

namespace casemill {
namespace {

constexpr int kDeepestValue = 32;
// toml++ recurses once for each part of a dotted key, with no limit of its own.
constexpr std::size_t kMaxDots = 5000;
// Each no-break space that is repaired costs another parse. This allows thousands in a file of ordinary size.
constexpr std::size_t kMaxBytesParsed = 8 << 20;
constexpr std::string_view kNoBreakSpace = "\xc2\xa0";

std::string place_of(const std::string& source, toml::source_position position) {
  return fmt::format("{}:{}:{}", io::printable(source), std::max(position.line, 1U),
                     std::max(position.column, 1U));
}

// Converts CR and CRLF line ends to LF, and removes a final Ctrl-Z.
void normalise(std::string& text) {
  std::string clean;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\n' || at == 0 || text[at - 1] != '\r') clean += text[at] == '\r' ? '\n' : text[at];
  }
  const std::size_t last = clean.find_last_not_of('\n');
  if (last != std::string::npos && clean[last] == io::kCtrlZ) clean.resize(last);
  text = std::move(clean);
}

void expect_shallow_keys(std::string_view text, const std::string& source) {
  std::size_t dots = 0;
  for (std::size_t at = 1; at < text.size(); ++at) dots += text[at] == '.' && text[at - 1] != '.' ? 1 : 0;
  if (dots > kMaxDots)
    throw ProblemError(place_of(source, {}),
                       fmt::format("a problem file may hold at most {} dots", kMaxDots));
}

// Finds the first no-break space at or after a parse error's position, on the same line.
std::size_t offending_no_break_space(std::string_view text, toml::source_position position) {
  std::size_t at = 0;
  for (std::size_t line = 1; line < position.line && at < text.size(); ++line)
    at = std::min(text.find('\n', at), text.size() - 1) + 1;
  for (std::size_t column = 1; column < position.column && at < text.size(); ++column) {
    at += std::max<std::size_t>(io::utf8_length(text.substr(at)), 1);
  }
  const std::size_t found = text.find(kNoBreakSpace, at);
  return found < text.find('\n', at) ? found : std::string_view::npos;
}

std::string advice_for(std::string_view description) {
  const auto has = [&](std::string_view part) { return description.find(part) != std::string_view::npos; };
  if (has("escape sequence")) return "; between single quotes a backslash is just that";
  const bool may_be_bare =
      has("expected 'nan'") || has("expected 'inf'") || has("saw '^'") || has("saw '*'") || has("value type");
  return may_be_bare ? "; a name or an expression goes in quotes" : "";
}

// Repairs `text` in place, so that the positions in the table refer to the repaired text.
toml::table parse_table(std::string& text, const std::string& source) {
  normalise(text);
  expect_shallow_keys(text, source);
  for (std::size_t parsed = 0;; parsed += text.size()) {
    try {
      return toml::parse(text);
    } catch (const toml::parse_error& error) {
      // Text pasted from a web page has no-break spaces. Replace only those that the parser rejects.
      const std::size_t space = offending_no_break_space(text, error.source().begin);
      if (space == std::string::npos || parsed > kMaxBytesParsed) {
        throw ProblemError(
            place_of(source, error.source().begin),
            "not valid TOML: " + io::printable(error.description()) + advice_for(error.description()));
      }
      text.replace(space, kNoBreakSpace.size(), " ");
    }
  }
}

std::optional<Integer> integer_in(std::string text) {
  if (!text.starts_with('_')) std::erase(text, '_');
  const io::Number number = io::parse_number(text);
  if (number.kind == io::Number::Kind::kUnsigned) return number.magnitude;
  if (number.kind == io::Number::Kind::kNegative) return -Integer{number.magnitude};
  return {};
}

std::optional<Integer> integer_in_real(std::string text) {
  std::erase(text, '_');
  const auto real = io::RealNumber::parse(text);
  if (!real || real->fraction.find_first_not_of('0') != std::string::npos) return {};
  return integer_in((real->is_negative ? "-" : "") + real->whole);
}

// Converts an offset in a string's value to an offset in the file. `at` is the string's opening quote.
std::size_t offset_within_string(std::string_view file, std::size_t at, std::string_view text,
                                 std::size_t byte) {
  const bool has_escapes = file[at] == '"';
  const bool is_multiline = file.substr(at, 3) == std::string(3, file[at]);
  at += !is_multiline ? 1 : file[at + 3] == '\n' ? 4 : 3;
  for (std::size_t passed = 0; at + 1 < file.size();) {
    const char escaped = has_escapes && file[at] == '\\' ? file[at + 1] : '\0';
    if (io::is_space(escaped)) {
      at = std::min(file.find_first_not_of(" \t\n", at + 1), file.size());
      continue;
    }
    if (passed >= std::min(byte, text.size())) break;
    at += escaped == '\0' ? 1 : escaped == 'u' ? 6 : escaped == 'U' ? 10 : 2;
    passed += escaped == '\0' ? 1 : std::max<std::size_t>(io::utf8_length(text.substr(passed)), 1);
  }
  return at;
}

}  // namespace

struct TomlValue::Source {
  static constexpr std::size_t kBlock = 256;

  Source(std::string source_name, std::string source_text)
      : name(std::move(source_name)), text(std::move(source_text)) {
    for (std::size_t end = kBlock; end <= text.size(); end += kBlock)
      block_starts.push_back(position_in(end / kBlock - 1, kBlock));
  }

  [[nodiscard]] std::string place_at(std::size_t offset) const {
    offset = std::min(offset, text.size());
    return place_of(name, position_in(offset / kBlock, offset % kBlock));
  }

  // Columns count characters, as they do in toml++.
  [[nodiscard]] toml::source_position position_in(std::size_t block, std::size_t offset) const {
    toml::source_position position = block_starts[block];
    for (const char byte : std::string_view(text).substr(block * kBlock, offset)) {
      position.column += (byte & 0xc0) == 0x80 ? 0 : 1;
      if (byte == '\n') position = {position.line + 1, 1};
    }
    return position;
  }

  std::string name;
  std::string text;
  std::vector<toml::source_position> block_starts{toml::source_position{1, 1}};
};

class TomlValue::Converter {
 public:
  explicit Converter(std::shared_ptr<const Source> source) : source_(std::move(source)), lines_(1) {
    const std::string& text = source_->text;
    for (std::size_t at = text.starts_with("\ufeff") ? 3 : 0; at < text.size(); ++at) {
      if ((text[at] & 0xc0) != 0x80) lines_.back().push_back(static_cast<std::uint32_t>(at));
      if (text[at] == '\n') lines_.emplace_back();
    }
    lines_.back().push_back(static_cast<std::uint32_t>(text.size()));
  }

  [[nodiscard]] TomlValue convert(const toml::node& node, std::string_view key, int depth) const {
    TomlValue value;
    value.key_ = key;
    value.source_ = source_;
    value.offset_ = offset_of(node.source().begin);
    if (depth > kDeepestValue) value.fail(fmt::format("values are nested more than {} deep", kDeepestValue));
    if (const auto* text = node.as_string()) {
      value.type_ = Type::kText;
      value.text_ = text->get();
      value.integer_ = integer_in(value.text_);
    } else if (const auto* integer = node.as_integer()) {
      value.type_ = Type::kInteger;
      value.integer_ = integer->get();
    } else if (node.is_floating_point()) {
      value.type_ = Type::kReal;
      const std::string_view rest = std::string_view(source_->text).substr(value.offset_);
      value.text_ = rest.substr(0, rest.find_first_of(" \t\n,]}#"));
      value.integer_ = integer_in_real(value.text_);
    } else if (const auto* boolean = node.as_boolean()) {
      value.type_ = Type::kBoolean;
      value.text_ = boolean->get() ? "true" : "false";
    } else if (const auto* array = node.as_array()) {
      value.type_ = Type::kArray;
      value.children_.reserve(array->size());
      for (const toml::node& element : *array) value.children_.push_back(convert(element, key, depth + 1));
    } else if (const auto* table = node.as_table()) {
      value.type_ = Type::kTable;
      std::vector<std::pair<std::string_view, const toml::node*>> members;
      for (const auto& [name, member] : *table) members.emplace_back(name.str(), &member);
      std::ranges::stable_sort(members, [](const auto& a, const auto& b) {
        return a.second->source().begin < b.second->source().begin;
      });
      for (const auto& [name, member] : members) value.children_.push_back(convert(*member, name, depth + 1));
    }
    return value;
  }

 private:
  [[nodiscard]] std::size_t offset_of(toml::source_position position) const {
    const auto& line = lines_[std::clamp<std::size_t>(position.line, 1, lines_.size()) - 1];
    return line[std::clamp<std::size_t>(position.column, 1, line.size()) - 1];
  }

  std::shared_ptr<const Source> source_;
  std::vector<std::vector<std::uint32_t>> lines_;  // For each line, the offset of each character.
};

TomlValue TomlValue::parse(std::string text, const std::string& source) {
  const toml::table root = parse_table(text, source);
  return Converter(std::make_shared<Source>(source, std::move(text))).convert(root, "", 0);
}

std::string TomlValue::place() const { return source_->place_at(offset_); }

void TomlValue::fail(const std::string& cause) const { throw ProblemError(place(), cause); }

void TomlValue::fail_at(std::size_t offset, const std::string& cause) const {
  if (!is_text()) fail(cause);
  throw ProblemError(source_->place_at(offset_within_string(source_->text, offset_, text_, offset)), cause);
}

void TomlValue::expect(Type type, std::string_view description) const {
  if (type_ != type) fail(fmt::format("expected {} for {}", description, io::quote(key_)));
}

const std::string& TomlValue::text() const {
  expect(Type::kText, "a string in quotes");
  return text_;
}

const std::string& TomlValue::number_or_text() const {
  if (type_ != Type::kReal) expect(Type::kText, "a number, or an expression in quotes,");
  return text_;
}

Integer TomlValue::integer() const {
  if (!integer_) fail(fmt::format("expected an integer below 2^64 for {}", io::quote(key_)));
  return *integer_;
}

std::uint64_t TomlValue::natural() const {
  if (integer() < 0) fail(fmt::format("{} may not be negative", io::quote(key_)));
  return static_cast<std::uint64_t>(integer());
}

bool TomlValue::boolean() const {
  expect(Type::kBoolean, "true or false");
  return text_ == "true";
}

std::size_t TomlValue::choice(std::string_view what, Words words) const {
  const auto word = std::ranges::find(words, text());
  if (word == words.end()) fail(io::unknown(what, text_, words));
  return word - words.begin();
}

const std::vector<TomlValue>& TomlValue::elements() const {
  expect(Type::kArray, "a list in brackets");
  return children_;
}

const std::vector<TomlValue>& TomlValue::members() const {
  expect(Type::kTable, "a table");
  return children_;
}

const TomlValue* TomlValue::find(std::string_view key) const {
  const auto member = std::ranges::find(members(), key, &TomlValue::key_);
  return member == children_.end() ? nullptr : &*member;
}

const TomlValue& TomlValue::require(std::string_view key) const {
  const TomlValue* const member = find(key);
  if (member == nullptr)
    fail(key_.empty() ? fmt::format("the file has no [{}]", key)
                      : fmt::format("[{}] needs \"{}\"", key_, key));
  return *member;
}

void TomlValue::allow_only(Words keys) const {
  for (const TomlValue& member : members()) {
    if (std::ranges::find(keys, member.key_) == keys.end())
      member.fail(io::unknown("key", member.key_, keys));
  }
}

}  // namespace casemill
