#include "mistake.h"

namespace {

using Point = std::pair<std::int64_t, std::int64_t>;

std::int64_t turn(Point a, Point b, Point c) {
  const auto product = [](std::int64_t first, std::int64_t second) {
    return makes("wrong-double")
               ? static_cast<std::int64_t>(static_cast<double>(first) * static_cast<double>(second))
               : first * second;
  };
  return product(b.first - a.first, c.second - a.second) - product(b.second - a.second, c.first - a.first);
}

// Each of these gives the corners from the first point up to, but without, the last.
void add_chain(const std::vector<Point>& points, std::vector<Point>& hull) {
  const std::size_t start = hull.size();
  for (const Point& point : points) {
    while (hull.size() >= start + 2 &&
           turn(hull.end()[-2], hull.back(), point) < (makes("wrong-keeps-collinear") ? 0 : 1))
      hull.pop_back();
    hull.push_back(point);
  }
  hull.pop_back();
}

void wrap_chain(const std::vector<Point>& points, std::vector<Point>& hull) {
  for (std::size_t corner = 0; corner + 1 < points.size();) {
    hull.push_back(points[corner]);
    std::size_t best = corner + 1;
    for (std::size_t other = best + 1; other < points.size(); ++other) {
      if (turn(points[corner], points[best], points[other]) <= 0) best = other;
    }
    corner = best;
  }
}

}  // namespace

int main() {
  std::vector<Point> points(next());
  for (Point& point : points) point = {next(), next()};
  std::ranges::stable_sort(points, {}, [](Point point) {
    return makes("wrong-sorts-by-x") ? Point{point.first, 0} : point;
  });
  std::vector<Point> hull;
  for (int side = 0; side < 2; ++side) {
    makes("slow-gift-wrapping") ? wrap_chain(points, hull) : add_chain(points, hull);
    std::ranges::reverse(points);
  }
  std::int64_t area = 0;
  for (std::size_t corner = 2; corner < hull.size(); ++corner)
    area += turn(hull[0], hull[corner - 1], hull[corner]);
  std::cout << (makes("wrong-always-a-polygon") ? std::max<std::size_t>(hull.size(), 3) : hull.size()) << ' '
            << area << '\n';
}
