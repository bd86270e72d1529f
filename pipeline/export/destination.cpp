// Writes the exported files as a folder or a zip, which appears whole or not at all.
#include <fmt/format.h>

#include <cstdio>
#include <filesystem>

#include "io/archive/zip_writer.h"
#include "io/base/quoting.h"
#include "io/base/staged_output.h"
#include "io/base/termination.h"
#include "pipeline/export/job.h"

namespace casemill {
namespace {

namespace fs = std::filesystem;

bool is_zip(const std::string& path) { return io::lower_case(path).ends_with(".zip"); }

io::File contents_of(const ExportedFile& file) {
  return file.path.empty() ? io::File::in_memory(file.text, "a new file") : io::File::open(file.path);
}

bool is_executable(const std::string& name) { return name.ends_with("/build") || name.ends_with("/run"); }

// DOMjudge looks for the package at the top of a zip, and Hydro in a folder there.
void write_zip(const ExportedFiles& files, const ExportSettings& settings) {
  const std::string folder = settings.format == ExportFormat::kHydro
                                 ? plain_name(fs::path(settings.destination).stem().native())
                                 : "";
  io::StagedOutput output(settings.destination);
  io::ZipWriter zip(output.file());
  for (const auto& [name, file] : files)
    zip.add(io::join_path(folder, name), contents_of(file), is_executable(name));
  zip.finish();
  if (settings.replaces) return output.commit();
  if (!output.commit_if_absent()) throw io::SystemError("create", settings.destination, EEXIST);
}

void fill_folder(const ExportedFiles& files, const fs::path& folder) {
  std::map<std::string, fs::path> first_copies;
  for (const auto& [name, file] : files) {
    const fs::path path = folder / name;
    io::block_if_terminating();
    io::make_directories(path.parent_path());
    if (const auto [first, is_new] = first_copies.try_emplace(file.is_test ? file.path : name, path);
        !is_new) {
      fs::create_symlink(first->second.lexically_relative(path.parent_path()), path);
      continue;
    }
    io::File copy = io::File::create(path);
    io::copy_whole(contents_of(file), copy);
    copy.close();
    if (is_executable(name))
      fs::permissions(path, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                      fs::perm_options::add);
  }
}

// The new folder is made beside the old one, and takes its place only when it is complete.
void write_folder(const ExportedFiles& files, const ExportSettings& settings) {
  const std::string destination = io::real_path(io::without_trailing_slashes(settings.destination));
  const std::string parent = io::split_path(destination).folder;
  io::make_directories(parent);
  std::string work = io::join_path(parent, ".casemill-export-XXXXXX");
  if (::mkdtemp(work.data()) == nullptr) throw io::SystemError("create", settings.destination);
  const auto remove_work = [&] {
    std::error_code ignored;
    fs::remove_all(work, ignored);
  };
  const io::Cleanup on_signal(remove_work);
  try {
    fill_folder(files, work + "/new");
    const bool moves_old = settings.replaces && io::status_of(destination);
    if (moves_old) fs::rename(destination, work + "/old");
    if (std::rename((work + "/new").c_str(), destination.c_str()) != 0) {
      const io::SystemError error("create", settings.destination);
      if (moves_old) fs::rename(work + "/old", destination);
      throw io::SystemError(error);
    }
  } catch (...) {
    remove_work();
    throw;
  }
  remove_work();
}

}  // namespace

// --force removes a whole folder, so it must look like an earlier export.
void expect_room_for_export(const Package& package, const ExportSettings& settings) {
  const std::string path = io::real_path(io::without_trailing_slashes(settings.destination));
  const auto refuse = [&](std::string_view why) {
    throw io::Error(fmt::format("refusing to write {}: {}", io::printable(settings.destination), why));
  };
  if (!is_zip(settings.destination) &&
      (io::is_within(path, package.root) || io::is_within(package.root, path)))
    refuse("a folder for the export must be apart from the package");
  const std::optional<io::FileStatus> status = io::status_of(path);
  if (!status || (S_ISDIR(status->st_mode) && !is_zip(path) && fs::is_empty(path))) return;
  if (!settings.replaces) refuse("it exists; --force replaces it");
  const bool is_export = is_zip(settings.destination)
                             ? S_ISREG(status->st_mode)
                             : io::status_of(path + "/problem.yaml") && !io::status_of(path + "/.git");
  if (!is_export) refuse("it is not an earlier export");
}

void write_destination(const ExportedFiles& files, const ExportSettings& settings) {
  is_zip(settings.destination) ? write_zip(files, settings) : write_folder(files, settings);
}

}  // namespace casemill
