#include "pipeline/judge/manager.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <csignal>

#include "pipeline/checkers/printed_verdicts.h"

namespace casemill {
namespace {

std::vector<io::FifoPair> make_fifos(const std::string& folder, int count) {
  const auto make = [&](std::string_view name, int number) {
    std::string path = fmt::format("{}/{}-{}", folder, name, number);
    if (::mkfifo(path.c_str(), S_IRUSR | S_IWUSR) != 0) throw io::SystemError("create", path);
    return path;
  };
  std::vector<io::FifoPair> fifos;
  fifos.reserve(count);
  for (int number = 0; number < count; ++number)
    fifos.push_back({make("to-solution", number), make("to-manager", number)});
  return fifos;
}

// CMD to-manager to-solution...
void pass_names(std::span<const io::FifoPair> fifos, io::CommandLine& command) {
  for (const io::FifoPair& pair : fifos) command.insert(command.end(), {pair.to_manager, pair.to_solution});
}

// CMD count reading-descriptor writing-descriptor... A shell opens the pipes, in the order that the solution
// does.
void pass_descriptors(std::span<const io::FifoPair> fifos, io::CommandLine& command) {
  std::string script = "exec";
  io::CommandLine paths;
  command.push_back(std::to_string(fifos.size()));
  for (const io::FifoPair& pair : fifos) {
    const std::size_t reading = 3 + paths.size();
    script += fmt::format(R"( {}>"${{{}}}" {}<"${{{}}}")", reading + 1, paths.size() + 1, reading,
                          paths.size() + 2);
    paths.insert(paths.end(), {pair.to_solution, pair.to_manager});
    command.insert(command.end(), {std::to_string(reading), std::to_string(reading + 1)});
  }
  paths.insert(
      paths.begin(),
      {"/bin/bash", "-c", fmt::format(R"({} && shift {} && exec "$@")", script, paths.size()), "manager"});
  command.insert(command.begin(), paths.begin(), paths.end());
}

}  // namespace

JudgedRun run_with_manager(const Judge& judge, const Runner& runner, const std::string& input, Slot& slot) {
  const ManagerProtocol& protocol = judge.rules().manager;
  const bool is_cms = protocol.convention == ManagerProtocol::Convention::kCms;
  const FreshDirectory pipes(runner.scratch());
  const std::vector<io::FifoPair> fifos = make_fifos(pipes.path(), protocol.processes);
  const ProgramFile named_input{judge.interactor().argument_for(input), "input.txt", true};
  const io::File standard_input = io::File::open(input);
  ToolRun manager(judge.interactor(), {}, runner.scratch(), {&named_input, 1});
  manager.run.input = &standard_input;
  manager.let_write(pipes.path());
  is_cms ? pass_names(fifos, manager.run.command) : pass_descriptors(fifos, manager.run.command);

  const InteractiveRun exchange = runner.communicate(manager.run, fifos, slot);
  const RunOutcome& outcome = exchange.outcome;
  if (outcome.verdict != Verdict::kAccepted && !outcome.has_lost_its_pipe) return {outcome};
  // A sinol interactor may also report a closed pipe as a shell would.
  const bool has_lost_pipe =
      exchange.interactor.signal == SIGPIPE || (!is_cms && exchange.interactor.exit_code == 128 + SIGPIPE);
  const CheckerResult decision = has_lost_pipe ? rejection("it ended before the manager had finished", "")
                                 : is_cms      ? cms_decision(exchange.interactor, "manager")
                                               : sinol_decision(exchange.interactor, "interactor");
  if (outcome.has_lost_its_pipe && decision.accepts) return {outcome};
  return {outcome.has_lost_its_pipe ? RunOutcome{.usage = outcome.usage} : outcome, decision};
}

}  // namespace casemill
