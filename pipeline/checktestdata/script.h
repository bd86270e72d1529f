#pragma once

// Checktestdata, the language of .ctd input validators. docs/validators.md says where this interpreter
// departs from the original tool.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/base/error.h"
#include "pipeline/result/failure.h"

namespace casemill::ctd {

struct Syntax;

struct CheckOptions {
  double cpu_seconds = 60;
  std::uint64_t memory_bytes = std::uint64_t{2048} << 20;  // The limit for the script's variables.
  bool has_loose_whitespace = false;                       // Like the original tool's --whitespace-ok.
  bool uses_fast_paths = true;  // Enables the fast paths. Tests turn them off to compare results.
};

// Explains why data did not pass.
struct Finding {
  // kJobNotDone means that the script is wrong or exceeded a limit, so the data's validity is unknown.
  Severity severity = Severity::kBadData;
  std::string message;
  io::TextPosition in_data;
  io::TextPosition in_script;

  bool operator==(const Finding&) const = default;
};

// A parsed script. Cheap to copy, and thread-safe.
class Script {
 public:
  static constexpr std::size_t kLongest = std::size_t{1} << 20;

  // Both throw io::Error, as "NAME:LINE:COLUMN: what is wrong".
  Script(const std::string& source, std::string_view name);
  [[nodiscard]] static Script load(const std::string& path);

  // Returns nothing if the data is valid.
  [[nodiscard]] std::optional<Finding> check(std::string_view data, const CheckOptions& options = {}) const;

 private:
  std::shared_ptr<const Syntax> syntax_;
};

}  // namespace casemill::ctd
