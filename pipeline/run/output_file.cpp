#include "pipeline/run/output_file.h"

#include <fcntl.h>

#include "io/base/error.h"

namespace casemill {

io::RunResult OutputFile::capture(io::Run run, Slot& slot) {
  io::ScratchPath spill(*scratch_);
  run.output = &file_;
  if (is_in_memory_) run.spill_path = spill.path();
  io::RunResult result = slot.run(run);
  if (result.has_spilled) adopt(std::move(spill));
  // A network file system reports a full disk only when a descriptor is closed.
  if (!is_in_memory_) io::File::duplicate(file_.descriptor(), file_.name()).close();
  return result;
}

void OutputFile::append(std::string_view text) {
  if (is_in_memory_ && file_.size() + text.size() > io::kLargestInMemory) {
    io::ScratchPath spill(*scratch_);
    spill.fill([&](const io::File& copy) { io::copy_whole(file_, copy); });
    adopt(std::move(spill));
  }
  file_.write(text);
}

const io::File& OutputFile::writable() {
  if (is_in_memory_) adopt(io::ScratchPath(*scratch_));
  return file_;
}

void OutputFile::clear() {
  file_.clear();
  if (!is_at_path_) path_.reset();
}

std::string OutputFile::private_path() const {
  return path_ ? path_->path() : "/proc/self/fd/" + std::to_string(file_.descriptor());
}

const std::string& OutputFile::public_path() {
  if (!path_) path_.emplace(*scratch_).fill([&](const io::File& copy) { io::copy_whole(file_, copy); });
  return path_->path();
}

void OutputFile::adopt(io::ScratchPath path) {
  file_ = io::File(::open(path.path().c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR),
                   path.path());
  if (file_.descriptor() < 0) throw io::SystemError("write", path.path());
  path_ = std::move(path);
  is_in_memory_ = false;
  is_at_path_ = true;
}

}  // namespace casemill
