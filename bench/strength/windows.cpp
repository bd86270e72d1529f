#include <set>
#include <unordered_set>

#include "mistake.h"

int main() {
  std::vector<std::int64_t> values(next());
  const std::int64_t width = next();
  std::ranges::generate(values, next<>);
  std::multiset<std::int64_t> window;
  std::int64_t sum = 0;
  std::int64_t best = makes("wrong-starts-at-zero") ? 0 : INT64_MIN;
  std::int64_t minima = 0;
  std::int64_t least = INT64_MAX;
  for (std::int64_t end = 0; end < std::ssize(values); ++end) {
    window.insert(values[end]);
    least = std::min(least, values[end]);
    sum += values[end];
    if (end + 1 < width) continue;
    best = std::max(best, sum);
    minima += makes("slow-rescans") ? least : *window.begin();
    const std::int64_t leaving = values[end + 1 - width];
    sum -= leaving;
    if (makes("wrong-erases-all") && *window.begin() != *window.rbegin()) {
      window.erase(leaving);
    } else if (const auto place = window.find(leaving); place != window.end()) {
      window.erase(place);
    }
    if (makes("slow-rescans") && leaving == least)
      least = width == 1 ? INT64_MAX : *std::min_element(&values[end + 2 - width], &values[end] + 1);
  }
  const std::size_t different = makes("slow-hash-table")
                                    ? std::unordered_set(values.begin(), values.end()).size()
                                    : std::set(values.begin(), values.end()).size();
  std::cout << cut_if("wrong-int-sum", best) << ' ' << minima << ' ' << different << '\n';
}
