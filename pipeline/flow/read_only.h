#pragma once

#include "pipeline/flow/stages.h"

namespace casemill {

// Returns stages that parse every value and discard it. The layout must outlive the stages.
[[nodiscard]] inline Stages read_only(const Reading& reading) {
  class ReadFile final : public FileStages {
   public:
    explicit ReadFile(const Reading& how) : reading_(how) {}

    void solve(Chunk& chunk) override {
      CaseVisitor reader(kParseOnly);
      chunk.walk(reading_, [&](Walker& walker) { walker.walk(reader); });
    }

   private:
    Reading reading_;
  };
  return {{reading}, [reading](const io::TestFile& /*file*/) { return std::make_unique<ReadFile>(reading); }};
}

}  // namespace casemill
