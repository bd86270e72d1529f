#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pipeline/result/integer.h"

namespace casemill {

// A value in a problem file, with its location. An accessor throws ProblemError at that location if the value
// has the wrong type. This class hides the TOML library from the rest of the loader.
class TomlValue {
 public:
  using Words = std::span<const std::string_view>;

  // Returns the root table.
  [[nodiscard]] static TomlValue parse(std::string text, const std::string& source);

  [[noreturn]] void fail(const std::string& cause) const;
  // Fails at byte `offset` of a string's text.
  [[noreturn]] void fail_at(std::size_t offset, const std::string& cause) const;
  [[nodiscard]] std::string place() const;
  [[nodiscard]] const std::string& key() const { return key_; }

  [[nodiscard]] bool is_text() const { return type_ == Type::kText; }
  [[nodiscard]] bool is_real() const { return type_ == Type::kReal; }
  [[nodiscard]] bool is_array() const { return type_ == Type::kArray; }
  [[nodiscard]] bool is_table() const { return type_ == Type::kTable; }
  // Also true for a whole real such as 2e5, and for a string of digits, as TOML's integers end at 2^63-1.
  [[nodiscard]] bool is_integer() const { return integer_.has_value(); }

  [[nodiscard]] const std::string& text() const;
  // Returns a string's text, or a real exactly as it is written.
  [[nodiscard]] const std::string& number_or_text() const;
  [[nodiscard]] Integer integer() const;
  [[nodiscard]] std::uint64_t natural() const;
  [[nodiscard]] bool boolean() const;
  // Returns the index of this string in `words`. `what` names the value in the error message.
  [[nodiscard]] std::size_t choice(std::string_view what, Words words) const;
  [[nodiscard]] const std::vector<TomlValue>& elements() const;

  // Returns a table's members in file order.
  [[nodiscard]] const std::vector<TomlValue>& members() const;
  [[nodiscard]] const TomlValue* find(std::string_view key) const;
  [[nodiscard]] const TomlValue& require(std::string_view key) const;
  void allow_only(Words keys) const;
  void allow_only(std::initializer_list<std::string_view> keys) const { allow_only(Words(keys)); }

 private:
  enum class Type { kText, kInteger, kReal, kBoolean, kArray, kTable, kOther };
  struct Source;
  class Converter;

  void expect(Type type, std::string_view description) const;

  Type type_ = Type::kOther;
  std::string key_;
  std::shared_ptr<const Source> source_;
  std::size_t offset_ = 0;
  std::string text_;
  std::optional<Integer> integer_;
  std::vector<TomlValue> children_;
};

}  // namespace casemill
