#pragma once

#include <map>

#include "pipeline/checktestdata/evaluator.h"
#include "pipeline/checktestdata/script.h"

namespace casemill::ctd {

// Runs a script on one piece of data.
class Interpreter {
 public:
  // The script and the data must outlive the interpreter.
  Interpreter(const Syntax& syntax, std::string_view data, const CheckOptions& options);

  // Throws Failure, as faults.h describes.
  void run(const Block& block);

  // The current positions in the data and in the script.
  [[nodiscard]] std::size_t data_offset() const { return reader_.offset(); }
  [[nodiscard]] std::size_t script_offset() const { return current_->offset; }

 private:
  void execute(const Command& command);
  void execute_other(const Command& command);
  void run_loop(const Command& loop);
  [[nodiscard]] bool try_short_integer(const Command& command);
  void read_integer(const Command& command);
  void read_float(const Command& command);
  void check_decimals(const Command& command, const NumberToken& number);
  void take_number(const Command& command, const NumberToken& number, std::optional<Value> value,
                   const Value& low, const Value& high);
  void read_regex(const Command& command);
  [[nodiscard]] const Regex& regex_for(std::string_view pattern);
  void check_assertion(const Command& command);

  Reader reader_;
  Budget budget_;
  Evaluator evaluator_;
  const Command* current_;
  std::map<std::string_view, Regex> regexes_;  // A cache of patterns that came from variables.
  std::size_t regex_bytes_ = 0;
};

}  // namespace casemill::ctd
