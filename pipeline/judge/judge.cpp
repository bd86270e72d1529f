#include "pipeline/judge/judge.h"

#include "io/base/stopwatch.h"

namespace casemill {

Judge::Judge(const Rules& rules, Program checker, Program interactor, RunContext& context)
    : rules_(rules),
      context_(context),
      checker_program_(std::move(checker)),
      interactor_(std::move(interactor)),
      checker_(make_checker(rules.checker, checker_program_, context.scratch)) {}

CheckerResult Judge::check(const CheckerFiles& files, Slot& slot) const {
  const io::ScopedTimer timed(context_.judging);
  return checker_->judge(files, slot);
}

CheckerResult Judge::check_answer(const std::string& input, const io::NamedPath& answer,
                                  const Program& solution, Slot& slot) const {
  if (rules_.checker.reads_submission)
    return check({input, answer.path, answer, solution.submitted_files}, slot);
  const std::pair key(input, answer.path);
  std::unique_lock lock(mutex_);
  if (const auto known = checked_answers_.find(key); known != checked_answers_.end()) return known->second;
  lock.unlock();
  CheckerResult decision = check({input, answer.path, answer}, slot);
  lock.lock();
  return checked_answers_.emplace(key, std::move(decision)).first->second;
}

}  // namespace casemill
