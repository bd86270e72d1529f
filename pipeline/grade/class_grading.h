#pragma once

// Grades a class by making its files the submissions of the packages, and verifying those.

#include "pipeline/grade/roster.h"
#include "pipeline/package/package.h"

namespace casemill {

// Makes the students' files for the problem with that index the only wanted submissions of its package. A
// package without scores is changed to give the percentage of tests passed.
void enrol(const Roster& roster, std::size_t problem, bool wants_sanitizers, Package& package);

// Turns what verify_packages has found into grades. Afterwards a submission has a score if, and only if, it
// was judged on all that counts, and `result.errors` says why any other has none.
void settle_grades(const Roster& roster, std::size_t problem, PackageResult& result);

}  // namespace casemill
