#include "pipeline/formats/subtasks.h"

namespace casemill {

void begin_subtasks(Package& package) {
  package.is_scored = true;
  package.leaves_answers_to_solution = true;
  package.best_score = 0;
  package.add_group({.stopping = Group::Stopping::kNever}, 0);
}

std::size_t add_subtask(Package& package, std::string name, double points) {
  package.best_score += points;
  return package.add_group({.name = std::move(name),
                            .stopping = Group::Stopping::kAtZero,
                            .scoring = Group::Scoring::kWhole,
                            .points = points},
                           0);
}

void include_tests(Package& package, std::size_t from, std::size_t into) {
  const std::vector<bool> is_there = in_group(package, into, {}).scope;
  for (const Group::Member& member :
       from == into ? std::vector<Group::Member>() : package.groups[from].members) {
    if (!is_there[member.index]) package.groups[into].members.push_back(member);
  }
}

Expectation in_group(const Package& package, std::size_t group, Expectation expected) {
  expected.scope.assign(package.tests.size(), false);
  for (const Group::Member& member : package.groups[group].members) expected.scope[member.index] = true;
  expected.scope_name = package.groups[group].name;
  expected.scored_groups = {group};
  return expected;
}

IncludedFile grader_at(const PackageFolder& folder, const std::string& file) {
  return {
      {folder.path_of(file), io::split_path(file).name}, language_code_of(file), IncludedFile::Role::kDriver};
}

void use_manager(Package& package, Rules& rules, ProgramSource manager, ManagerProtocol protocol) {
  rules.interaction = Interaction::kWithManager;
  rules.interactor = std::move(manager);
  rules.manager = protocol;
  package.answers_are_outputs = false;
}

}  // namespace casemill
