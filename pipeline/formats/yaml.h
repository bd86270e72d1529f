#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/process/command_line.h"

namespace YAML {  // NOLINT(readability-identifier-naming)
class Emitter;
}

namespace casemill {

class PackageFolder;

// A value in a YAML or JSON file, with its line and column. Every member throws a PackageError with that
// place. An absent or null value converts to false, and acts as an empty list or map.
class Yaml {
 public:
  Yaml() = default;

  // Parses the first document of the file. Refuses aliases that would make it much larger than its text.
  [[nodiscard]] static Yaml parse(const std::string& text, const std::string& file_name);

  // The same for a file of a package. The value is absent if `file` is "".
  [[nodiscard]] static Yaml read(const PackageFolder& folder, const std::string& file);

  explicit operator bool() const { return node_ != nullptr && node_->kind != Kind::kNull; }
  [[nodiscard]] bool is_map() const { return node_ != nullptr && node_->kind == Kind::kMap; }
  [[nodiscard]] bool is_quoted() const { return node_ != nullptr && node_->is_quoted; }
  [[nodiscard]] bool is_list() const { return node_ != nullptr && node_->kind == Kind::kList; }

  [[nodiscard]] Yaml operator[](std::string_view key) const;
  // The value of the first of these keys that is present.
  [[nodiscard]] Yaml any_of(std::initializer_list<std::string_view> keys) const;
  [[nodiscard]] std::vector<std::pair<Yaml, Yaml>> entries() const;
  // A single value counts as a list of one.
  [[nodiscard]] std::vector<Yaml> items() const;

  // Empty for an absent or null value.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] double number(double lowest, double highest) const;
  [[nodiscard]] double number_or(double otherwise, double lowest, double highest) const {
    return *this ? number(lowest, highest) : otherwise;
  }
  [[nodiscard]] bool flag_or(bool otherwise) const;
  // The items of a list, or the words of a text.
  [[nodiscard]] io::CommandLine words() const;
  // The index of its text among `names`.
  [[nodiscard]] std::size_t choice(std::initializer_list<std::string_view> names) const;

  // The value as a YAML file of its own.
  [[nodiscard]] std::string to_file() const;

  // "FILE:LINE:COLUMN". Both require that the value is in the file, even if as null.
  [[nodiscard]] std::string place() const;
  [[noreturn]] void fail(const std::string& message) const;

 private:
  enum class Kind { kNull, kScalar, kList, kMap };
  class Builder;
  void emit(YAML::Emitter& emitter) const;

  struct Node {
    Kind kind = Kind::kNull;
    std::shared_ptr<const std::string> file_name;
    int line = 0;
    int column = 0;
    std::string text;
    std::vector<Yaml> children;  // A map's keys and values alternate.
    std::size_t weight = 1;      // Its size with every alias written out.
    int height = 1;
    bool is_quoted = false;
  };

  explicit Yaml(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

  std::shared_ptr<const Node> node_;
};

}  // namespace casemill
