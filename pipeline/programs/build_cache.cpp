#include "pipeline/programs/build_cache.h"

#include "io/base/stopwatch.h"

namespace casemill {
namespace {

struct BuildWithFiles {
  explicit BuildWithFiles(const io::ScratchDirectory& scratch) : home(scratch), products(scratch) {}

  io::ScratchPath home;
  io::ScratchPath products;
  Build build;
};

}  // namespace

void BuildCache::precompile_header_of(const ProgramSource& source, Slot& slot) {
  const io::ScopedTimer timed(seconds_);
  headers_.compile_for(source, slot);
}

std::shared_ptr<const Build> BuildCache::get(const ProgramSource& source, Slot& slot) {
  if (source.given.empty()) return std::make_shared<const Build>();
  std::unique_lock lock(mutex_);
  if (auto known = builds_[source].lock()) return known;
  lock.unlock();

  const io::ScopedTimer timed(seconds_);
  const auto made = std::make_shared<BuildWithFiles>(scratch_);
  made->build = build_program(headers_.applied_to(source), made->home.path(), made->products.path(), slot);
  std::shared_ptr<const Build> build(made, &made->build);

  lock.lock();
  builds_[source] = build;
  if (!source.bundle) kept_.push_back(build);
  return build;
}

}  // namespace casemill
