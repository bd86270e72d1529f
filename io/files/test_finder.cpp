#include "io/files/test_finder.h"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <deque>
#include <filesystem>
#include <unordered_set>

#include "io/archive/archive.h"
#include "io/base/quoting.h"
#include "io/base/side_by_side.h"
#include "io/base/wording.h"
#include "io/files/judge_names.h"
#include "io/files/non_tests.h"
#include "io/files/omissions.h"
#include "io/files/unpacker.h"

namespace casemill::io {
namespace {

namespace fs = std::filesystem;
using Reason = Omissions::Reason;

std::string unreadable(const std::string& path, const std::string& name, int code) {
  std::error_code ignored;
  if (code == ENOENT && fs::is_symlink(path, ignored))
    return "cannot read " + printable(name) + ": it is a dangling symbolic link";
  return SystemError("read", name, code).what();
}

struct Entry {
  const std::string* name = nullptr;
  std::optional<FileStatus> status;
  int error = 0;  // Why there is no status.
};

std::vector<Entry> entries_of(const std::string& folder, const FolderListing& listing, int threads) {
  return look_side_by_side(listing.names, threads, [&](const std::string& name) {
    const std::string path = join_path(folder, name);
    return Entry{&name, status_of(path), errno};
  });
}

class TestFinder {
 public:
  explicit TestFinder(const FindOptions& options)
      : options_(options), names_(options.answer_extension, identities_), unpacker_(options.unpacking) {}

  void add(const std::string& path) {
    const auto status = status_of(path);
    if (path == "-") {
      add_standard_input();
    } else if (!status) {
      add_unreadable(path, unreadable(path, path, errno));
    } else if (S_ISDIR(status->st_mode)) {
      const std::string folder = without_trailing_slashes(path);
      search({{folder, folder}, false});
    } else if (is_archive(path)) {
      add_archive(path);
    } else {
      const auto [folder, name] = split_path(path);
      add_input({{folder, folder}, false}, path, names_.answer_for_named(folder, uncompressed_name(name)),
                *status);
      named_.insert(path);
    }
  }

  FoundTests finish() && {
    std::erase_if(found_.files, [&](const TestFile& file) {
      const bool is_answer =
          file.error.empty() && !file.is_standard_input && answers_.contains(identities_.of(file.input.path));
      if (is_answer && named_.contains(file.input.path))
        note_skipped(file.input.name, "it is another input's answer");
      return is_answer;
    });
    sort_naturally(found_.files);
    note_unused_extension();
    for (std::string& line : omissions_.notes(!found_.files.empty())) found_.notes.push_back(std::move(line));
    unpacker_.make_plain(found_.files);
    found_.extracted = std::move(unpacker_).release();
    return std::move(found_);
  }

 private:
  // A path that the user gave, or the folder of a file that they named.
  struct Root {
    NamedPath place;
    bool is_archive = false;

    [[nodiscard]] NamedPath named(const std::string& path) const {
      return {path, is_archive ? place.name + path.substr(place.path.size()) : path};
    }

    [[nodiscard]] std::string relative(const std::string& path) const {
      const std::string prefix = join_path(place.path, "");
      const bool is_inside = path.starts_with(prefix) && !path.substr(prefix.size()).starts_with("../");
      return is_inside ? path.substr(prefix.size()) : split_path(path).name;
    }
  };

  void note_skipped(const std::string& name, std::string_view reason) {
    found_.notes.push_back("skipped " + printable(name) + ": " + std::string(reason));
  }

  void note_unused_extension() {
    const auto keeps_its_name = [&](const TestFile& file) {
      return without_extension_.contains(file.input.path);
    };
    const auto first = std::ranges::find_if(found_.files, keeps_its_name);
    if (first == found_.files.end()) return;
    found_.notes.push_back("--answer-ext does not apply to " +
                           counted(std::ranges::count_if(found_.files, keeps_its_name), "input") +
                           " whose judge fixes the name: the answer to " + printable(first->input.name) +
                           " is " + printable(first->answer.name));
  }

  void add_standard_input() {
    TestFile file{.input = {"-", std::string(kStandardInputName)}, .is_standard_input = true};
    ::fstat(STDIN_FILENO, &file.status);
    found_.files.push_back(std::move(file));
  }

  void add_unreadable(const std::string& name, std::string error) {
    if (inputs_.insert(name).second)
      found_.files.push_back({.input = {name, name}, .relative_input = name, .error = std::move(error)});
  }

  void add_input(const Root& root, const std::string& path, const AnswerPaths& answer,
                 const FileStatus& status) {
    if (!inputs_.insert(identities_.of(path)).second) return;
    const std::string stored = locate_answer(root, answer.stored);
    for (const std::string& taken : {answer.expected, answer.other}) {
      if (taken.empty() || taken == path) continue;
      answers_.insert(identities_.of(taken));
      if (const auto compressed = compressed_copy(taken)) answers_.insert(identities_.of(*compressed));
    }
    if (!options_.answer_extension.empty() && !answer.has_chosen_extension) without_extension_.insert(path);
    // An answer written among the unpacked copies would vanish with them, so that path is never given out.
    const std::string answer_name = root.named(answer.expected).name;
    found_.files.push_back({.input = root.named(path),
                            .answer = {answer_name, answer_name},
                            .stored_answer = root.named(stored),
                            .relative_input = root.relative(path),
                            .relative_answer = root.relative(answer.expected),
                            .status = status,
                            .in_archive = root.is_archive,
                            .has_compressed_answer = stored != answer.stored});
  }

  std::optional<std::string> compressed_copy(const std::string& path) {
    const auto [folder, name] = split_path(path);
    const auto& compressed_names = names_.directory(folder).compressed_names;
    const auto found = compressed_names.find(name);
    if (found == compressed_names.end()) return {};
    return join_path(folder, found->second);
  }

  // The compressed copy of an answer, if that is all there is.
  std::string locate_answer(const Root& root, const std::string& path) {
    const auto compressed = compressed_copy(path);
    if (!compressed) return path;
    if (!status_of(path)) return *compressed;
    omissions_.add(Reason::kCompressedCopy, root.named(*compressed).name);
    return path;
  }

  void add_archive(const std::string& path) {
    if (!inputs_.insert(identities_.of(path) + '/').second) return;
    try {
      search({{unpacker_.extract(path), path}, true});
    } catch (const Error& error) {
      add_unreadable(path, error.what());
    }
  }

  // Real folders go before linked ones, and each is searched once under the first name that reaches it.
  void search(const Root& root) {
    for (std::deque pending{root.place.path}; !pending.empty();) {
      const std::string folder = std::move(pending.front());
      pending.pop_front();
      const JudgeNames::Directory& listing = names_.directory(folder);
      if (!searched_.insert(listing.real_path).second) continue;
      const std::string shown = root.named(folder).name;
      if (listing.error != 0) add_unreadable(shown, unreadable(folder, shown, listing.error));
      if (listing.names.empty() && listing.error == 0) omissions_.add(Reason::kEmptyFolder, shown);
      note_package(root, folder, listing);
      // Growing step by step would move every test of a large folder, and touch twice the memory.
      found_.files.reserve(std::bit_ceil(found_.files.size() + listing.names.size()));
      for (const Entry& entry : entries_of(folder, listing, options_.unpacking.threads))
        visit(root, folder, entry, pending);
    }
  }

  // A package's own folders are searched straight after it, and are no packages themselves.
  void note_package(const Root& root, const std::string& folder, const FolderListing& listing) {
    if (!found_.packages.empty() && folder.starts_with(join_path(found_.packages.back().path, ""))) return;
    if (const auto format = package_format_of(folder, listing))
      found_.packages.push_back({folder, root.named(folder).name, *format, root.is_archive, root.place.name});
  }

  void visit(const Root& root, const std::string& folder, const Entry& entry,
             std::deque<std::string>& pending) {
    const std::string& name = *entry.name;
    const std::string path = join_path(folder, name);
    const std::optional<FileStatus>& status = entry.status;
    const bool is_directory = status && S_ISDIR(status->st_mode);
    const std::string shown = root.named(path).name;
    if (is_ignored(name, is_directory)) {
      omissions_.add(Reason::kIgnoredName, shown);
    } else if (is_directory && is_package_material(names_, folder, name)) {
      omissions_.add(Reason::kPackageMaterial, shown);
    } else if (is_directory) {
      queue_subfolder(folder, path, pending);
    } else if (status) {
      visit_file(root, folder, name, *status);
    } else if (names_.answer_for(folder, uncompressed_name(name))) {
      add_unreadable(shown, unreadable(path, shown, entry.error));
    } else {
      found_.notes.push_back(unreadable(path, shown, entry.error));
    }
  }

  // A link back to this folder or to one above it is not followed.
  void queue_subfolder(const std::string& folder, const std::string& path, std::deque<std::string>& pending) {
    std::error_code ignored;
    if (!fs::is_symlink(path, ignored)) {
      pending.push_front(path);
    } else if (!join_path(identities_.real_folder(folder), "")
                    .starts_with(join_path(identities_.real_folder(path), ""))) {
      pending.push_back(path);
    }
  }

  void visit_file(const Root& root, const std::string& folder, const std::string& name,
                  const FileStatus& status) {
    const std::string path = join_path(folder, name);
    const std::string plain_name = uncompressed_name(name);
    const auto answer = names_.answer_for(folder, plain_name);
    if (!answer) {
      omissions_.add(is_archive_name(plain_name) ? Reason::kArchive : Reason::kNoConvention,
                     root.named(path).name);
    } else if (plain_name != name && names_.directory(folder).contains(plain_name)) {
      omissions_.add(Reason::kCompressedCopy, root.named(path).name);
    } else if (answer->is_guess && name.starts_with("in") && name.ends_with(".txt") &&
               has_sure_input(folder)) {
      omissions_.add(Reason::kDoubtfulName, root.named(path).name);
    } else if (S_ISREG(status.st_mode)) {
      add_input(root, path, *answer, status);
    } else {
      note_skipped(path, "it is not a regular file; name it to have it read");
    }
  }

  // Beside such an input, an in1.txt with no answer is more likely someone's scratch file than a test.
  bool has_sure_input(const std::string& folder) {
    const auto [known, is_new] = has_sure_input_.try_emplace(folder);
    const auto is_sure_input = [&](const std::string& name) {
      const auto answer = names_.answer_for(folder, uncompressed_name(name));
      return answer && !answer->is_guess && !is_ignored(name, false);
    };
    if (is_new) known->second = std::ranges::any_of(names_.directory(folder).names, is_sure_input);
    return known->second;
  }

  const FindOptions& options_;
  PathIdentities identities_;
  JudgeNames names_;
  Unpacker unpacker_;
  Omissions omissions_;
  FoundTests found_;
  std::unordered_map<std::string, bool> has_sure_input_;  // By folder.
  std::unordered_set<std::string> searched_;
  std::unordered_set<std::string> inputs_;
  std::unordered_set<std::string> answers_;
  std::unordered_set<std::string> named_;              // Inputs that the user named one by one.
  std::unordered_set<std::string> without_extension_;  // Inputs whose answers ignore the chosen one.
};

}  // namespace

void sort_naturally(std::vector<TestFile>& files) {
  const auto name = [](const TestFile& file) -> std::string_view { return file.input.name; };
  if (!std::ranges::is_sorted(files, natural_less, name)) std::ranges::sort(files, natural_less, name);
}

FoundTests find_tests(std::span<const std::string> paths, const FindOptions& options) {
  TestFinder finder(options);
  for (const std::string& path : paths) finder.add(path);
  return std::move(finder).finish();
}

}  // namespace casemill::io
