#include "pipeline/judge/case_index.h"

#include <algorithm>

#include "pipeline/answers/output_map.h"
#include "pipeline/cases/serial_walk.h"

namespace casemill {
namespace {

class StartFinder final : public CaseVisitor {
 public:
  StartFinder(Walker& walker, std::vector<std::uint64_t>& starts)
      : CaseVisitor({.values = false}), walker_(walker), starts_(starts) {}

  void on_case_begin(std::size_t token) override {
    starts_.push_back(walker_.chunk().offset + walker_.offset_of(token));
  }

 private:
  Walker& walker_;
  std::vector<std::uint64_t>& starts_;
};

}  // namespace

CaseIndex::CaseIndex(const std::string& input, const Reading& reading)
    : layout_(*reading.layout), input_(io::File::open(input)), can_cut_(layout_.framing != Framing::kFixed) {
  std::uint64_t cases = 0;
  walk_serially(io::File::open(input), reading, [&](Walker& walker) {
    StartFinder finder(walker, starts_);
    walker.walk(finder);
    can_cut_ &= !walker.chunk().is_bracketed;
    cases = walker.cursor().case_number;
    return true;
  });
  // A terminator has added its own start, which is where the cases end.
  starts_.resize(cases + 1, input_.status().st_size);
}

io::ScratchPath CaseIndex::cut(CaseRange range, const io::ScratchDirectory& scratch) const {
  io::ScratchPath part(scratch);
  io::File file = io::File::create(part.path());
  char last = '\n';
  const auto copy = [&](std::string_view bytes) {
    file.write(bytes);
    last = bytes.back();
  };
  if (range.first == 1 && range.last == cases()) {
    io::read_whole(input_, copy);
  } else {
    file.write(layout_.opening(range.last - range.first + 1) + layout_.leading_line_ends());
    io::read_range(input_, starts_[range.first - 1], starts_[range.last], copy);
    file.write((last == '\n' || last == '\r' ? "" : "\n") + layout_.closing());
  }
  file.close();
  return part;
}

std::vector<CaseRange> CaseIndex::divide(CaseRange range, std::uint64_t parts) const {
  std::vector<CaseRange> runs;
  for (std::uint64_t first = range.first; first <= range.last; first = runs.back().last + 1, --parts) {
    const std::uint64_t goal = starts_[first - 1] + (starts_[range.last] - starts_[first - 1]) / parts;
    const auto ends = std::span(starts_).subspan(first, range.last - first);
    std::uint64_t last = first + (std::ranges::lower_bound(ends, goal) - ends.begin());
    if (last > first && goal - starts_[last - 1] < starts_[last] - goal) --last;
    runs.push_back({first, last});
  }
  return runs;
}

void copy_renumbered(const std::string& output, std::uint64_t begin, std::uint64_t end, std::int64_t shift,
                     const io::File& destination) {
  constexpr std::size_t kLongestLabel = 32;
  std::string pending;
  std::string renumbered;
  bool at_line_start = true;
  // Holds back the start of a line until it is long enough to tell whether it has a label.
  const auto drain = [&](bool is_last) {
    std::string_view text = pending;
    while (!text.empty()) {
      const std::size_t line_end = text.find('\n');
      if (at_line_start && line_end == std::string_view::npos && text.size() < kLongestLabel && !is_last)
        break;
      std::string_view line = text.substr(0, line_end == std::string_view::npos ? text.size() : line_end + 1);
      text.remove_prefix(line.size());
      if (const auto label = at_line_start && shift != 0 ? case_label_of(line) : std::nullopt) {
        renumbered.append(line.substr(0, label->begin)).append(std::to_string(label->number + shift));
        line.remove_prefix(label->end);
      }
      renumbered += line;
      at_line_start = line.ends_with('\n');
    }
    pending.erase(0, pending.size() - text.size());
    destination.write(renumbered);
    renumbered.clear();
  };
  io::read_range(io::File::open(output), begin, end, [&](std::string_view bytes) {
    pending += bytes;
    drain(false);
  });
  drain(true);
}

}  // namespace casemill
