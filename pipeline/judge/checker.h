#pragma once

#include <memory>
#include <optional>
#include <string>

#include "io/files/test_finder.h"
#include "pipeline/answers/comparison.h"
#include "pipeline/answers/spacing.h"
#include "pipeline/judge/program.h"

namespace casemill {

// The paths of an output that is to be judged, of its input, and of the answer to that.
struct Exhibit {
  std::string input;
  std::string output;
  io::NamedPath answer;
};

struct Ruling {
  bool accepts = true;
  std::string reason;                // For a rejection.
  std::optional<double> score;       // On the checker's own scale, if it gave one.
  std::optional<double> share;       // Of the test's points, if that can be told.
  std::optional<Mismatch> mismatch;  // If casemill compared the two itself.
  std::string lines;                 // Where the mismatch is: "on line 3".
  std::string warning;
  std::string judge_message;  // What a Kattis output validator wrote for the judges.
};

// `text`, and then the last words of a program's `message`.
[[nodiscard]] Ruling rejection(std::string text, std::string_view message, std::optional<double> score = {});

// Decides whether an output is right. Calls may overlap.
class Checker {
 public:
  virtual ~Checker() = default;

  // Throws io::Error if the checker itself fails, which is no verdict on the output.
  [[nodiscard]] virtual Ruling judge(const Exhibit& exhibit, Slot& slot) const = 0;

  // Null unless all that it accepts is like the answer, by this comparison.
  [[nodiscard]] virtual const Comparison* comparison() const { return nullptr; }
};

// What the points that a testlib checker gives are out of.
struct Marking {
  std::optional<double> full_marks;  // Without them, any points are a rejection.
  bool takes_fractions = false;      // Points up to 1 are out of 1, as for Hydro.

  bool operator==(const Marking&) const = default;
};

struct CheckerChoice {
  enum class Convention { kTokens, kTestlib, kKattis, kCms };

  Convention convention = Convention::kTokens;
  Comparison comparison;             // For kTokens.
  ProgramSource source;              // For the others.
  io::CommandLine arguments;         // For kKattis: they follow the paths.
  Spacing spacing = Spacing::kFree;  // For kTokens.
  Marking marking;

  bool operator==(const CheckerChoice&) const = default;
};

// `program` is the built source, if the convention has one. `scratch` must outlive the checker.
[[nodiscard]] std::unique_ptr<Checker> make_checker(const CheckerChoice& choice, Program program,
                                                    const io::ScratchDirectory& scratch);

}  // namespace casemill
