#include "pipeline/result/integer.h"

#include <fmt/format.h>

namespace casemill {

std::string decimal_text(Integer units, int decimals) {
  std::string digits = fmt::to_string(units);
  if (decimals == 0) return digits;
  const std::size_t sign = units < 0 ? 1 : 0;
  if (digits.size() <= sign + decimals) digits.insert(sign, sign + decimals + 1 - digits.size(), '0');
  digits.insert(digits.size() - decimals, 1, '.');
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.ends_with('.')) digits.pop_back();
  return digits;
}

}  // namespace casemill
