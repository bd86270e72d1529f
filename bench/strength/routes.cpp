#include <deque>
#include <queue>

#include "mistake.h"

namespace {

struct Road {
  std::int64_t from, to, length;
};

constexpr std::int64_t kFar = makes("wrong-small-infinity") ? 1'000'000'000'000 : INT64_MAX / 2;

std::vector<std::vector<Road>> roads_from;
std::vector<std::int64_t> distance;

bool shortens(const Road& road) {
  if (distance[road.from] + road.length >= distance[road.to]) return false;
  distance[road.to] = distance[road.from] + road.length;
  return true;
}

void search_with_a_heap() {
  std::priority_queue<std::pair<std::int64_t, std::int64_t>> heap;
  for (heap.emplace(0, 1); !heap.empty();) {
    const auto [negated, vertex] = heap.top();
    heap.pop();
    if (-negated > distance[vertex] && !makes("slow-stale-entries")) continue;
    for (const Road& road : roads_from[vertex]) {
      if (shortens(road)) heap.emplace(-distance[road.to], road.to);
    }
  }
}

void search_with_a_queue() {
  std::vector<bool> is_waiting(distance.size());
  for (std::deque<std::int64_t> queue{1}; !queue.empty(); queue.pop_front()) {
    is_waiting[queue.front()] = false;
    for (const Road& road : roads_from[queue.front()]) {
      if (!shortens(road) || is_waiting[road.to]) continue;
      is_waiting[road.to] = true;
      queue.push_back(road.to);
    }
  }
}

}  // namespace

int main() {
  roads_from.resize(next() + 1);
  distance.assign(roads_from.size(), kFar);
  distance[1] = 0;
  std::vector<Road> roads(next());
  for (Road& road : roads) {
    road = {next(), next(), next()};
    roads_from[road.from].push_back(road);
  }
  if (makes("slow-bellman-ford")) {
    while (std::ranges::count_if(roads, shortens) > 0) {
    }
  } else {
    makes("slow-queue") ? search_with_a_queue() : search_with_a_heap();
  }
  for (std::size_t vertex = 1; vertex < distance.size(); ++vertex)
    std::cout << (distance[vertex] == kFar ? -1 : cut_if("wrong-int-distance", distance[vertex])) << '\n';
}
