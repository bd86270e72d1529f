#include "io/text/mapped_window.h"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

namespace casemill::io {
namespace {

// A mapped range, for the SIGBUS handler. Setting `begin` claims the entry, and setting `end` publishes it.
struct Guard {
  std::atomic<const char*> begin;
  std::atomic<const char*> end;
  std::atomic<bool> damaged;
};

std::array<Guard, 4096> guards;
const std::size_t kPageSize = ::sysconf(_SC_PAGESIZE);

void patch_with_zeros(int /*signal*/, siginfo_t* fault, void* /*context*/) {
  const char* const address = static_cast<const char*>(fault->si_addr);
  for (Guard& guard : guards) {
    const char* const end = guard.end;
    const char* const begin = guard.begin;
    if (begin == nullptr || address < begin || address >= end || end != guard.end) continue;
    const char* const page = address - (address - begin) % kPageSize;
    guard.damaged = true;
    if (::mmap(const_cast<char*>(page), end - page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
               0) != MAP_FAILED)
      return;
  }
  std::ignore = std::signal(SIGBUS, SIG_DFL);
  std::ignore = std::raise(SIGBUS);
}

bool install_handler() {
  struct sigaction action {};
  action.sa_sigaction = patch_with_zeros;
  action.sa_flags = SA_SIGINFO;
  return ::sigaction(SIGBUS, &action, nullptr) == 0;
}

}  // namespace

std::shared_ptr<const MappedWindow> MappedWindow::map(const File& file, std::uint64_t offset,
                                                      std::size_t size) {
  static const bool guarded = install_handler();
  if (!guarded) return nullptr;
  std::shared_ptr<MappedWindow> window(new MappedWindow);
  void* const address =
      ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file.descriptor(), static_cast<off_t>(offset));
  if (address == MAP_FAILED) return nullptr;
  window->offset_ = offset;
  window->bytes_ = {static_cast<const char*>(address), size};

  for (std::size_t index = 0; index < guards.size(); ++index) {
    const char* vacant = nullptr;
    if (!guards[index].begin.compare_exchange_strong(vacant, static_cast<const char*>(address))) continue;
    guards[index].damaged = false;
    guards[index].end = window->bytes_.data() + size;
    window->guard_ = index;
    return window;
  }
  return nullptr;
}

MappedWindow::~MappedWindow() {
  if (guard_ < guards.size()) {
    guards[guard_].end = nullptr;
    guards[guard_].begin = nullptr;
  }
  if (!bytes_.empty()) ::munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

bool MappedWindow::is_damaged() const { return guards[guard_].damaged; }

}  // namespace casemill::io
