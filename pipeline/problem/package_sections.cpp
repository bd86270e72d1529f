// Loads [judge], [[subtask]] and [[test]].
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "io/base/numbers.h"
#include "io/base/quoting.h"
#include "pipeline/problem/sections.h"

namespace casemill {
namespace {

constexpr std::size_t kMaxSubtasks = 50;

std::string spelling_of(const TomlValue& number) {
  return number.is_integer() ? decimal_text(number.integer(), 0) : number.number_or_text();
}

double number_between(const TomlValue& value, double low, double high) {
  const std::optional<double> number = io::to_number<double>(spelling_of(value));
  if (!number || std::isnan(*number) || *number < low || *number > high)
    value.fail(fmt::format("expected a number from {} to {} for {}", low, high, io::quote(value.key())));
  return *number;
}

std::uint64_t mebibytes_in(const TomlValue& value) {
  constexpr std::uint64_t kLargest = 1 << 20;
  if (value.natural() == 0 || value.natural() > kLargest)
    value.fail(fmt::format("expected 1 to {} MiB for {}", kLargest, io::quote(value.key())));
  return value.natural();
}

// It becomes the name of a file, on any judge and any file system.
std::string new_name_in(const TomlValue& table, std::set<std::string>& taken) {
  static const Pattern kName("[A-Za-z0-9][A-Za-z0-9_-]{0,63}");
  const TomlValue& name = table.require("name");
  if (!kName.matches(name.text()))
    name.fail("a name has up to 64 letters, digits, _ and -, and starts with a letter or a digit");
  if (!taken.insert(io::lower_case(name.text())).second) name.fail("this name is used twice");
  return name.text();
}

JudgeSettings load_judge(const TomlValue& table) {
  table.allow_only({"time_limit", "memory_limit", "output_limit", "checker", "float_tolerance"});
  JudgeSettings judge;
  if (const auto* seconds = table.find("time_limit"))
    judge.time_limit = number_between(*seconds, 0.001, 3600);
  if (const auto* memory = table.find("memory_limit")) judge.memory_mib = mebibytes_in(*memory);
  if (const auto* output = table.find("output_limit")) judge.output_mib = mebibytes_in(*output);
  if (const auto* checker = table.find("checker")) judge.checker = {checker->text(), checker->place()};
  if (const auto* tolerance = table.find("float_tolerance")) {
    if (judge.checker) tolerance->fail(R"(give either "checker" or "float_tolerance")");
    judge.float_tolerance = fmt::to_string(number_between(*tolerance, 0, 0.5));
  }
  return judge;
}

Subtask load_subtask(const TomlValue& table, const Problem& problem, std::set<std::string>& names) {
  table.allow_only({"name", "points", "limits", "require", "passes"});
  Subtask subtask{new_name_in(table, names), number_between(table.require("points"), 0, 1e6),
                  table.find("limits") != nullptr || table.find("require") != nullptr, problem.layout,
                  problem.gen_layout};
  for (Layout* const layout : {&subtask.layout, &subtask.gen_layout}) {
    if (const auto* limits = table.find("limits")) narrow_limits(*limits, *layout);
    if (const auto* require = table.find("require")) load_conditions(*require, *layout);
  }
  if (const auto* passes = table.find("passes")) {
    for (const TomlValue& pattern : passes->elements())
      subtask.passes.push_back({pattern.text(), pattern.place()});
  }
  return subtask;
}

}  // namespace

void load_package_sections(const TomlValue& root, Problem& problem) {
  if (const TomlValue* const judge = root.find("judge")) problem.judge = load_judge(*judge);
  std::set<std::string> names;
  for (const TomlValue& table : tables_named(root, "subtask")) {
    if (problem.subtasks.size() == kMaxSubtasks)
      table.fail(fmt::format("there may be {} subtasks", kMaxSubtasks));
    problem.subtasks.push_back(load_subtask(table, problem, names));
  }
  names.clear();
  for (const TomlValue& table : tables_named(root, "test")) {
    table.allow_only({"name", "command"});
    const TomlValue& command = table.require("command");
    problem.tests.push_back({new_name_in(table, names), {command.text(), command.place()}});
  }
}

}  // namespace casemill
