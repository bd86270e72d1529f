#include "pipeline/judge/run_context.h"

#include "pipeline/programs/toolchains.h"

namespace casemill {
namespace {

std::unique_ptr<const io::Sandbox> make_sandbox(const RunPolicy& policy,
                                                const io::ScratchDirectory& scratch) {
  if (!policy.sandbox) return nullptr;
  io::Sandbox::Paths paths = *policy.sandbox;
  paths.toolchains = toolchain_folders();
  paths.answers.push_back(scratch.path());
  if (!policy.cache_folder.empty()) paths.private_folders.push_back(policy.cache_folder);
  return std::make_unique<const io::Sandbox>(std::move(paths));
}

}  // namespace

RunContext::RunContext(const RunPolicy& policy, const Scheduler::LauncherFactory& make_launcher)
    : sandbox(make_sandbox(policy, scratch)),
      cache(policy.cache_folder, policy.cache_bytes),
      scheduler(
          policy.jobs, make_launcher ? make_launcher : [this] { return io::make_launcher(sandbox.get()); }),
      builds(scratch, cache, scheduler.max_slots(), sandbox && sandbox->allowed().empty(),
             policy.refusal_of_guests) {}

std::vector<StageTime> RunContext::stages() const {
  std::vector<StageTime> all{{"compile", builds.seconds()},
                             {"generate", generating},
                             {"read", reading},
                             {"validate", validating},
                             {"run", running},
                             {"judge", judging},
                             {"trace", tracing}};
  std::erase_if(all, [](const StageTime& stage) { return stage.seconds == 0; });
  return all;
}

}  // namespace casemill
