#include <string>

#include "mistake.h"

int main() {
  std::string text = "^|";
  if (makes("wrong-letter-as-guard")) text[0] = 'a';
  for (const char letter : next<std::string>()) text.append({letter, '|'});
  std::vector<std::int64_t> radius(text.size());
  std::int64_t count = 0;
  std::int64_t centre = 0;
  for (std::int64_t at = 1; at < std::ssize(text); ++at) {
    const std::int64_t reach = centre + radius[centre] - at;
    std::int64_t& own = radius[at];
    if (reach > 0 && !makes("slow-every-centre"))
      own = makes("wrong-trusts-the-mirror") ? radius[2 * centre - at]
                                             : std::min(reach, radius[2 * centre - at]);
    own = std::min(own, std::ssize(text) - 1 - at);
    while (own < at && text[at - own - 1] == text[at + own + 1]) ++own;
    if (makes("slow-keeps-the-longest") ? own > radius[centre] || reach < 0 : own > reach) centre = at;
    count += (own + 1) / 2;
  }
  std::cout << cut_if("wrong-int-count", count) << ' ' << std::ranges::max(radius) << '\n';
}
