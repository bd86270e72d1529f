#include "pipeline/plan/made_files.h"

#include <fmt/format.h>

#include <cstdio>

#include "io/base/quoting.h"
#include "io/base/stopwatch.h"
#include "pipeline/result/failure.h"

namespace casemill {

void MadeFiles::want(const std::string& file) {
  files_.try_emplace(file);
  const Recipe& recipe = package_.recipes.at(file);
  if (recipe.generator)
    runs_[*recipe.generator].names.insert(recipe.generated_names.begin(), recipe.generated_names.end());
}

std::vector<std::string> MadeFiles::wanted() const {
  std::vector<std::string> names;
  names.reserve(files_.size());
  for (const auto& [name, file] : files_) names.push_back(name);
  return names;
}

std::map<ProgramSource, std::vector<GeneratorCall>> MadeFiles::calls() const {
  std::map<ProgramSource, std::vector<GeneratorCall>> by_program;
  for (const auto& [call, run] : runs_) by_program[call.program].push_back(call);
  return by_program;
}

const MadeFiles::File* MadeFiles::find(const std::string& file) const {
  const auto found = files_.find(file);
  return found == files_.end() ? nullptr : &found->second;
}

const io::ScratchPath& MadeFiles::new_scratch_path() const {
  const std::scoped_lock lock(mutex_);
  return scratch_paths_.emplace_back(context_.scratch);
}

// Returns how the generator failed, or "".
std::string MadeFiles::try_generator(const Program& generator, const io::CommandLine& arguments,
                                     const GeneratorRun& run, Slot& slot) const {
  ToolRun tool(generator, arguments, context_.scratch);
  const io::ScratchPath printed(context_.scratch);
  if (std::string failure = tool.run_into(printed, slot); !failure.empty()) return failure;
  io::make_directories(run.folder);
  for (const std::string& name : run.names) {
    const std::string written =
        name == Recipe::kPrinted ? printed.path() : io::join_path(tool.directory.path(), name);
    if (io::is_regular_file(written) &&
        std::rename(written.c_str(), io::join_path(run.folder, name).c_str()) != 0)
      throw io::SystemError("move", written);
  }
  return "";
}

void MadeFiles::run_generator(const GeneratorCall& call, const Build& generator, bool is_worth_caching,
                              Slot& slot) {
  const io::ScopedTimer timed(context_.generating);
  GeneratorRun& run = runs_.at(call);
  if (!generator.has_succeeded()) {
    run.fault = "its generator was not built: " + generator.summary();
    return;
  }
  try {
    run.folder = new_scratch_path().path();
    std::optional<io::Digest> key;
    if (generator.program.fingerprint) {
      io::Hasher hasher;
      hasher.add("generation").add(*generator.program.fingerprint);
      for (const io::CommandLine& arguments : call.attempts) hasher.add_all(arguments);
      key = hasher.add_all(std::vector(run.names.begin(), run.names.end())).digest();
    }
    if (key && context_.cache.fetch(*key, run.folder)) return context_.cache.count_saved_step();

    for (const io::CommandLine& arguments : call.attempts) {
      const std::string failure = try_generator(generator.program, arguments, run, slot);
      run.fault = failure.empty()
                      ? ""
                      : fmt::format("its generator {} failed {}", io::printable(call.program.given), failure);
      if (failure.empty()) break;
    }
    if (key && is_worth_caching && run.fault.empty()) context_.cache.store(*key, io::items_in(run.folder));
  } catch (...) {
    run.fault = current_failure().message;
  }
}

MadeFiles::File MadeFiles::join_pieces(const Recipe& recipe) const {
  if (recipe.write) {
    const io::ScratchPath& written = new_scratch_path();
    bool is_made = false;
    written.fill([&](const io::File& file) { is_made = recipe.write(file); });
    return {is_made ? written.path() : ""};
  }
  std::vector<std::string> pieces = recipe.copies;
  for (const std::string& copy : pieces) {
    if (!io::is_regular_file(copy))
      return {"", "it is copied from " + io::printable(io::split_path(copy).name) +
                      ", and there is no such file"};
  }
  if (recipe.generator) {
    const GeneratorRun& run = runs_.at(*recipe.generator);
    if (!run.fault.empty()) return {"", run.fault};
    const auto name = std::ranges::find_if(recipe.generated_names, [&](const std::string& candidate) {
      return io::is_regular_file(io::join_path(run.folder, candidate));
    });
    if (name == recipe.generated_names.end())
      return {"", recipe.is_optional ? ""
                                     : "its generator wrote no file " + io::quote(recipe.generated_names[0])};
    pieces.push_back(io::join_path(run.folder, *name));
  }
  if (pieces.size() == 1 && recipe.text.empty() && recipe.tail.empty()) return {pieces[0]};

  const io::ScratchPath& whole = new_scratch_path();
  whole.fill([&](const io::File& file) {
    file.write(recipe.text);
    for (const std::string& piece : pieces) io::copy_whole(io::File::open(piece), file);
    file.write(recipe.tail);
  });
  return {whole.path()};
}

void MadeFiles::assemble(const std::string& file) {
  try {
    files_.at(file) = join_pieces(package_.recipes.at(file));
  } catch (...) {
    files_.at(file).fault = current_failure().message;
  }
}

}  // namespace casemill
