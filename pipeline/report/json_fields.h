#pragma once

// Helpers for reading and writing JSON reports. The readers throw std::invalid_argument on bad input.

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "io/base/quoting.h"
#include "pipeline/report/report.h"

namespace casemill::json {

using Json = nlohmann::ordered_json;

inline Json text(std::string_view value) { return io::valid_utf8(value); }

template <class T, class Write>
Json array_of(std::span<const T> values, Write write) {
  Json array = Json::array();
  for (const T& value : values) array.push_back(write(value));
  return array;
}

// Returns null if the member is absent or is a JSON null.
inline const Json* find(const Json& object, const char* key) {
  if (!object.is_object()) throw std::invalid_argument(fmt::format("expected an object with \"{}\"", key));
  const auto member = object.find(key);
  return member == object.end() || member->is_null() ? nullptr : &*member;
}

inline bool has(const Json& object, const char* key) { return find(object, key) != nullptr; }

inline const Json& member(const Json& object, const char* key, bool (Json::*is_right)() const noexcept,
                          std::string_view kind) {
  const Json* const value = find(object, key);
  if (value == nullptr || !(value->*is_right)())
    throw std::invalid_argument(fmt::format("expected {} for \"{}\"", kind, key));
  return *value;
}

inline std::string string_at(const Json& object, const char* key) {
  return member(object, key, &Json::is_string, "a string");
}
inline std::uint64_t count_at(const Json& object, const char* key) {
  return member(object, key, &Json::is_number_unsigned, "a count");
}
inline double number_at(const Json& object, const char* key) {
  return member(object, key, &Json::is_number, "a number");
}
inline bool flag_at(const Json& object, const char* key) {
  return member(object, key, &Json::is_boolean, "true or false");
}

inline bool is_time(const Json& json) {
  constexpr double kLongestSeconds = 1e12;
  return json.is_number() && json >= 0 && json <= kLongestSeconds;
}

inline double seconds_at(const Json& object, const char* key) {
  const Json& seconds = member(object, key, &Json::is_number, "a time");
  if (!is_time(seconds)) throw std::invalid_argument(fmt::format("the time \"{}\" is out of range", key));
  return seconds;
}

inline double read_seconds(const Json& json) {
  if (!is_time(json)) throw std::invalid_argument("expected a time");
  return json;
}

inline std::string read_text(const Json& json) {
  if (!json.is_string()) throw std::invalid_argument("expected a string");
  return json;
}

template <class Read>
auto vector_of(const Json& array, Read read) {
  if (!array.is_array()) throw std::invalid_argument("expected a list");
  std::vector<decltype(read(array))> values;
  for (const Json& element : array) values.push_back(read(element));
  return values;
}

template <class Read>
auto vector_at(const Json& object, const char* key, Read read) {
  return vector_of(member(object, key, &Json::is_array, "a list"), read);
}

[[nodiscard]] Json write_package(const PackageResult& package);
[[nodiscard]] PackageResult read_package(const Json& json);

}  // namespace casemill::json
