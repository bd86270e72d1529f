#include <filesystem>

#include "io/base/staged_output.h"
#include "pipeline/cases/strict_writer.h"
#include "pipeline/validate/input_validator.h"

namespace casemill {
namespace {

struct RewrittenChunk final : Workspace {
  std::string text;
};

class RewrittenFile final : public FileStages {
 public:
  RewrittenFile(const Reading& reading, const io::TestFile& test) : reading_(reading), test_(test) {}

  void solve(Chunk& chunk) override {
    auto& text = chunk.workspace<RewrittenChunk>().text;
    text.clear();
    chunk.walk(reading_, [&](Walker& walker) {
      StrictWriter writer(walker, text);
      walker.walk(writer);
      if (!chunk.text.is_last) return;
      text.append(walker.cursor().line_ends, '\n');
      if (walker.cursor().phase != Cursor::Phase::kAfterCases) text += walker.layout().closing();
    });
  }

  // An input cannot be regenerated, so sync the new file to disk before it replaces the old file.
  void write(Chunk& chunk, const Locate& /*locate*/) override {
    if (!output_)
      output_.emplace(std::filesystem::canonical(test_.input.path),
                      io::StagedOutput::Options{.durable = true});
    output_->append(chunk.workspace<RewrittenChunk>().text);
  }

  void finish(FileResult& result) override {
    if (output_ && !result.has_failed()) output_->commit();
    output_.reset();
  }

 private:
  const Reading& reading_;
  const io::TestFile& test_;
  std::optional<io::StagedOutput> output_;
};

}  // namespace

Stages rewrite_inputs(const Reading& reading) {
  return {{reading},
          [reading](const io::TestFile& file) { return std::make_unique<RewrittenFile>(reading, file); }};
}

}  // namespace casemill
