#include <fmt/format.h>
#include "pipeline/cli/dispatch.h"

namespace casemill::cli {
namespace {

constexpr std::size_t kHelpWidth = 80;
constexpr std::size_t kOptionColumn = 28;

// Goes on from column `indent`, and ends with a line end.
std::string wrapped(std::string_view text, std::size_t indent) {
  std::string lines;
  while (indent + text.size() > kHelpWidth) {
    const std::size_t space = text.rfind(' ', kHelpWidth - indent);
    if (space == std::string_view::npos) break;
    lines.append(text.substr(0, space)).append("\n").append(indent, ' ');
    text.remove_prefix(space + 1);
  }
  return lines.append(text) + '\n';
}

}  // namespace

std::string overview_help(std::span<const Command> commands) {
  std::string text = fmt::format(
      "casemill: {}\n\nUsage: casemill COMMAND [OPTION...] [ARGUMENT...]\n\nCommands:\n", kTagline);
  for (const Command& command : commands) text += fmt::format("  {:<10}{}\n", command.name, command.summary);
  return text +
         "\nExample:\n  casemill solve -p ninja8 data/\n\n"
         "\"casemill COMMAND --help\" describes a command, and \"casemill --version\" names\n"
         "the version and the tokenizer in use.\n";
}

std::string command_help(const Command& command) {
  std::string text = fmt::format("Usage: casemill {} {}\n\n{}\nOptions:\n", command.name, command.synopsis,
                                 wrapped(command.description, 0));
  for (const Option& option : command.options) {
    const std::string letter = option.letter == 0 ? "" : fmt::format("-{},", option.letter);
    const std::string flags = fmt::format("  {:<4}--{} {}", letter, option.name, option.value);
    const bool fits = flags.size() + 2 <= kOptionColumn;
    text += fmt::format("{}{:<{}}{}", fits ? "" : flags + '\n', fits ? flags : "", kOptionColumn,
                        wrapped(option.help, kOptionColumn));
  }
  text += command.examples.size() == 1 ? "\nExample:\n" : "\nExamples:\n";
  for (const std::string_view example : command.examples) text += fmt::format("  {}\n", example);
  return text;
}

}  // namespace casemill::cli
