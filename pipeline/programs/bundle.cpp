#include "pipeline/programs/bundle.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "io/base/paths.h"
#include "io/base/quoting.h"
#include "pipeline/programs/builder.h"
#include "pipeline/programs/java.h"

namespace casemill {
namespace {

namespace fs = std::filesystem;

bool has_extension(const std::string& name, std::initializer_list<std::string_view> extensions) {
  return std::ranges::count(extensions, io::lower_case(fs::path(name).extension().string())) > 0;
}

std::string first_line_of(const std::string& path) {
  const std::string start = io::read_start(path, 256);
  return start.substr(0, start.find('\n'));
}

// Packages have more ways to name a language than `-s` has.
const Language* language_of_file(const ProgramFile& file) {
  if (has_extension(file.name, {".sh", ".bash"})) return language_with_code("bash");
  if (!has_extension(file.name, {".py", ".py3"})) return language_of(file.name);
  const std::string line = first_line_of(file.path);
  const auto asks_for = [&](const char* name) {
    return line.starts_with("#!") && line.find(name) != std::string::npos;
  };
  return language_with_code(asks_for("pypy3")                          ? "pypy3"
                            : asks_for("python2") || asks_for("pypy2") ? "python2"
                                                                       : "python3");
}

bool is_python(const Language& language) {
  return language.has_code("python3") || language.has_code("python2");
}

// Whether a file in `theirs` may be part of a program in `ours`.
bool is_part_of(const Language* theirs, const Language& ours) {
  return theirs != nullptr && (theirs == &ours || (is_python(ours) && is_python(*theirs)) ||
                               (ours.has_code("cpp") && theirs->has_code("c")));
}

std::set<const Language*> languages_among(const std::vector<ProgramFile>& files) {
  std::set<const Language*> languages;
  for (const ProgramFile& file : files) languages.insert(language_of_file(file));
  languages.erase(nullptr);
  // Where both of a pair occur, the program is in the second.
  for (const auto& [weak, strong] : {std::pair{"c", "cpp"}, {"python3", "python2"}, {"python3", "pypy3"}}) {
    if (languages.contains(language_with_code(strong))) languages.erase(language_with_code(weak));
  }
  if (languages.size() > 1) languages.erase(language_with_code("bash"));
  return languages;
}

// The files of the bundle, and then the included files for its language.
std::vector<ProgramFile> files_for(const Bundle& bundle, const Language& language) {
  const auto is_ours = [&](const IncludedFile& included) { return language.has_code(included.language); };
  const bool has_own = std::ranges::any_of(bundle.included, is_ours);
  std::vector<ProgramFile> files = bundle.files;
  for (const IncludedFile& included : bundle.included) {
    const bool is_general =
        included.language.empty() || (included.language == IncludedFile::kOtherLanguages && !has_own);
    if (!is_general && !is_ours(included)) continue;
    std::erase_if(files, [&](const ProgramFile& file) { return file.name == included.file.name; });
    files.push_back(included.file);
  }
  return files;
}

// The two files by which a package's program may say how it is built and run.
bool is_script(const ProgramFile& file) { return file.name == "build" || file.name == "run"; }

void place(const ProgramFile& file, const std::string& directory, const Constants& constants) {
  const io::File original = io::File::open(file.path);
  const std::string path = io::join_path(directory, file.name);
  io::block_if_terminating();  // Or the scratch directory would be made again as it is being removed.
  io::make_directories(io::split_path(path).folder);
  io::File copy = io::File::create(path);
  if (constants.empty()) {
    io::copy_whole(original, copy);
  } else {
    copy.write(with_constants(io::read_start(file.path, original.size()), constants));
  }
  // An archive may have lost the permissions.
  if ((original.status().st_mode & S_IXUSR) != 0 || is_script(file)) ::fchmod(copy.descriptor(), S_IRWXU);
  copy.close();
}

// The format lets a script do without a "#!" line.
Program script_at(const std::string& path, const BuildJob& job) {
  const std::string line = first_line_of(path);
  const bool runs_itself = line.starts_with("#!") || line.starts_with("\177ELF");
  return {.command = runs_itself ? io::CommandLine{path} : io::CommandLine{"/bin/sh", path},
          .is_isolated = true,
          .tool_limits = job.source.bundle->tool_limits,
          .access = {job.reach(), {job.home}}};
}

Build build_by_scripts(const BuildJob& job) {
  const ProgramSource& source = job.source;
  const std::string& home = job.home;
  const Bundle& bundle = *source.bundle;
  for (const ProgramFile& file : bundle.files) place(file, home, bundle.constants);
  if (io::status_of(home + "/build")) {
    const FreshDirectory temporary(job.services.scratch);
    io::Run run = script_at(home + "/build", job).run_with();
    run.directory = home;
    run.access.writable.push_back(home);
    prepare_build(run, temporary.path());
    if (const io::RunResult result = job.slot.run(run); !result.succeeded())
      return compile_error(source.given, result);
  }
  if (!io::find_program(home + "/run"))
    return {Verdict::kCompileError,
            io::printable(source.given) + " has no executable named run after its build"};
  Build build{.program = script_at(home + "/run", job)};
  for (const fs::directory_entry& entry : fs::directory_iterator(home))
    build.program.extra_files.push_back({entry.path(), entry.path().filename(), true});
  return build;
}

// Lets the copy of a source import what the original could. A file that is already in `home` stays.
void link_neighbours(const std::string& folder, const Language& language, const std::string& home) {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    std::error_code ignored;
    if (entry.is_directory(ignored) || is_part_of(language_of(entry.path()), language))
      fs::create_symlink(entry.path(), home / entry.path().filename(), ignored);
  }
}

// The source with the entry point, or "" if that is unclear.
std::string starting_source(const Bundle& bundle, const std::vector<std::string>& sources) {
  if (std::ranges::count(sources, as_argument(bundle.entry)) > 0) return as_argument(bundle.entry);
  if (sources.size() == 1) return sources[0];
  for (const std::string_view stem : {"__main__", "main"}) {
    for (const std::string& source : sources) {
      if (io::lower_case(fs::path(source).replace_extension().string()) == stem) return source;
    }
  }
  return bundle.files.size() == 1 ? as_argument(bundle.files[0].name) : "";
}

Build build_in_language(const BuildJob& job, const Language& language) {
  const ProgramSource& source = job.source;
  const std::string& home = job.home;
  const Bundle& bundle = *source.bundle;
  BuildPaths paths{.directory = home, .entry = bundle.entry, .headers = {home}};
  paths.headers.insert(paths.headers.end(), bundle.header_folders.begin(), bundle.header_folders.end());
  std::vector<ProgramFile> data_files;
  for (const ProgramFile& file : files_for(bundle, language)) {
    place(file, home, bundle.constants);
    const bool is_all_there_is = bundle.files.size() == 1 && file.name == bundle.files[0].name;
    if (is_all_there_is || is_part_of(language_of_file(file), language)) {
      paths.sources.push_back(as_argument(file.name));
    } else if (!is_header(file.name)) {
      data_files.push_back({io::join_path(home, file.name), file.name});
    }
  }
  if (!bundle.neighbours.empty() && language.starts_in_one_source())
    link_neighbours(bundle.neighbours, language, home);
  paths.source = starting_source(bundle, paths.sources);
  if (paths.sources.empty() || (paths.source.empty() && language.starts_in_one_source()))
    return {Verdict::kCompileError, fmt::format("{} has no {} source that is plainly its entry point",
                                                io::printable(source.given), language.name)};
  // Most of testlib.h goes unused, and leaving that out halves the time to compile. A submission is built as
  // its judge would.
  io::CommandLine flags = source.compile_flags;
  if (!bundle.is_submission && language.has_code("cpp") && paths.sources.size() == 1)
    flags.emplace_back("-fwhole-program");
  Build build = Builder(job, language, source.given, flags, paths).build();
  build.program.is_isolated = true;
  build.program.extra_files = std::move(data_files);
  return build;
}

Build without_language(const ProgramSource& source) {
  const Bundle& bundle = *source.bundle;
  const std::string name = io::printable(source.given);
  if (!bundle.language.empty())
    return {Verdict::kNotRun,
            fmt::format("{} is in {}, which casemill does not build", name, io::quote(bundle.language))};
  if (languages_among(bundle.files).size() > 1)
    return {Verdict::kCompileError, name + " has sources in several languages"};
  return {Verdict::kNotRun, name + " is no source in a language that casemill builds"};
}

}  // namespace

const Language* Bundle::find_language() const {
  if (!language.empty()) return language_with_code(language);
  const std::set<const Language*> languages = languages_among(files);
  return languages.size() == 1 ? *languages.begin() : nullptr;
}

std::string with_constants(std::string_view text, const Constants& constants) {
  constexpr std::size_t kLongestName = 256;
  std::string replaced;
  for (std::size_t open = 0; (open = text.find("{{")) != std::string_view::npos;) {
    const std::string_view rest = text.substr(open + 2, kLongestName);
    const std::size_t close = rest.find("}}");
    const auto constant =
        close == std::string_view::npos ? constants.end() : constants.find(rest.substr(0, close));
    const bool is_known = constant != constants.end();
    replaced.append(text.substr(0, open)).append(is_known ? constant->second : "{");
    text.remove_prefix(open + (is_known ? close + 4 : 1));
  }
  return replaced.append(text);
}

ProgramSource with_additions(ProgramSource source, Bundle additions) {
  const Language* const language = language_of(source.given);
  const bool adds_nothing = additions.included.empty() && additions.constants.empty();
  if (adds_nothing || language == nullptr || !io::status_of(source.given)) return source;
  const std::string path = io::real_path(source.given);
  additions.files = {{path, io::split_path(source.given).name}};
  additions.language = io::split_words(language->codes)[0];
  additions.neighbours = io::split_path(path).folder;
  additions.header_folders.push_back(additions.neighbours);
  source.bundle = std::make_shared<const Bundle>(std::move(additions));
  return source;
}

Build build_bundle(const BuildJob& job) {
  const Bundle& bundle = *job.source.bundle;
  for (const ProgramFile& file : bundle.files) {
    if (!io::status_of(file.path))
      return {Verdict::kMissing, "there is no such file as " + io::printable(file.name)};
  }
  if (!bundle.is_submission && std::ranges::any_of(bundle.files, is_script)) return build_by_scripts(job);
  const Language* const language = bundle.find_language();
  return language != nullptr ? build_in_language(job, *language) : without_language(job.source);
}

}  // namespace casemill
