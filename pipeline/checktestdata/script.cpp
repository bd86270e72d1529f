#include "pipeline/checktestdata/script.h"

#include <fmt/format.h>

#include "io/base/file.h"
#include "io/base/quoting.h"
#include "pipeline/checktestdata/interpreter.h"

namespace casemill::ctd {
Script::Script(const std::string& source, std::string_view name) {
  if (source.size() > kLongest)
    throw io::Error(fmt::format("{}: a script can have at most {} MiB", io::printable(name), kLongest >> 20));
  try {
    syntax_ = std::make_shared<const Syntax>(source);
  } catch (const Failure& failure) {
    const auto [line, column] = io::position_in(source, failure.offset.value_or(0));
    throw io::Error(fmt::format("{}:{}:{}: {}", io::printable(name), line, column, failure.message));
  }
}

Script Script::load(const std::string& path) { return {io::read_start(path, kLongest + 1), path}; }

std::optional<Finding> Script::check(std::string_view data, const CheckOptions& options) const {
  Interpreter interpreter(*syntax_, data, options);
  try {
    interpreter.run(syntax_->commands);
    return {};
  } catch (const Failure& failure) {
    return Finding{failure.severity, failure.message, io::position_in(data, interpreter.data_offset()),
                   io::position_in(syntax_->source, failure.offset.value_or(interpreter.script_offset()))};
  }
}

}  // namespace casemill::ctd
