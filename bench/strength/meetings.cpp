#include "mistake.h"

namespace {

using Meeting = std::pair<std::int64_t, std::int64_t>;  // Its end, and its start.

void quicksort(Meeting* begin, Meeting* end) {
  while (end - begin > 1) {
    const Meeting pivot = begin[makes("slow-middle-pivot") ? (end - begin) / 2 : 0];
    Meeting* const equal = std::stable_partition(begin, end, [&](Meeting one) { return one < pivot; });
    quicksort(begin, equal);
    begin = std::stable_partition(equal, end, [&](Meeting one) { return one == pivot; });
  }
}

}  // namespace

int main() {
  std::vector<Meeting> meetings(200'000);
  for (std::int64_t cases = next(); cases > 0; --cases) {
    if (makes("slow-clears-all")) std::ranges::fill(meetings, Meeting{cases, cases});
    Meeting* const begin = meetings.data();
    Meeting* const end = begin + next();
    for (Meeting* meeting = begin; meeting != end; ++meeting) {
      meeting->second = next();
      meeting->first = next();
    }
    makes("slow-first-pivot") || makes("slow-middle-pivot") ? quicksort(begin, end) : std::sort(begin, end);
    std::int64_t free_from = makes("wrong-starts-at-two") ? 2 : 1;
    int held = 0;
    for (const Meeting* meeting = begin; meeting != end; ++meeting) {
      if (meeting->second < free_from) continue;
      free_from = meeting->first + (makes("wrong-allows-touching") ? 0 : 1);
      ++held;
    }
    std::cout << held << '\n';
  }
}
