#pragma once

#include <memory>
#include <optional>
#include <string>

#include "io/files/test_file.h"
#include "pipeline/answers/comparison.h"
#include "pipeline/answers/spacing.h"
#include "pipeline/programs/program.h"

namespace casemill {

// The files that a checker is given.
struct CheckerFiles {
  std::string input;
  std::string output;
  io::NamedPath answer;
  std::span<const ProgramFile> submission;  // See Program::submitted_files. Empty if no solution has run.
};

struct CheckerResult {
  bool accepts = true;
  std::string reason;                // Why the output is rejected.
  std::optional<double> score;       // On the checker's own scale, if it gave one.
  std::optional<double> share;       // The fraction of the test's points that is earned, if known.
  std::optional<Mismatch> mismatch;  // If casemill compared the two itself.
  std::string lines;                 // Where the mismatch is: "on line 3".
  std::string warning;
  std::string judge_message;  // What a Kattis output validator wrote for the judges.
};

// A rejection whose reason is `text`, followed by the tail of the program's `message`.
[[nodiscard]] CheckerResult rejection(std::string text, std::string_view message,
                                      std::optional<double> score = {});

// Decides whether an output is right. Calls may overlap.
class Checker {
 public:
  virtual ~Checker() = default;

  // Throws io::Error if the checker itself fails, which is no verdict on the output.
  [[nodiscard]] virtual CheckerResult judge(const CheckerFiles& files, Slot& slot) const = 0;

  // The comparison that the checker applies, or null if the checker is a program.
  [[nodiscard]] virtual const Comparison* comparison() const { return nullptr; }
};

// Which checker to use, as flags or a package say.
struct CheckerChoice {
  enum class Convention { kTokens, kTestlib, kKattis, kCms, kHydro, kSinol };

  Convention convention = Convention::kTokens;
  Comparison comparison;             // For kTokens.
  ProgramSource source;              // For the other conventions.
  io::CommandLine arguments;         // For kKattis: they follow the paths.
  Spacing spacing = Spacing::kFree;  // For kTokens.
  // For kTestlib: the points that mean acceptance. If this is unknown, any result with points is a rejection.
  std::optional<double> full_marks;
  bool reads_submission = false;  // For kKattis and kHydro: its working directory has the submitted files.

  bool operator==(const CheckerChoice&) const = default;
};

// `program` is the built source, if the convention has one. `scratch` must outlive the checker.
[[nodiscard]] std::unique_ptr<Checker> make_checker(const CheckerChoice& choice, Program program,
                                                    const io::ScratchDirectory& scratch);

}  // namespace casemill
