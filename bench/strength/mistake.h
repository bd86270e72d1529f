// Each solution here is right, unless MISTAKE names one of the mistakes that it can make.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <string_view>
#include <vector>

#ifndef MISTAKE
#define MISTAKE ""
#endif

constexpr const char* kMistake = MISTAKE;

constexpr bool makes(std::string_view mistake) { return mistake == kMistake; }

// The number as an int would hold it, if the solution makes that mistake.
constexpr std::int64_t cut_if(std::string_view mistake, std::int64_t number) {
  return makes(mistake) ? static_cast<std::int32_t>(number) : number;
}

template <class Value = std::int64_t>
Value next() {
  [[maybe_unused]] static const bool kWasSynchronised = std::ios::sync_with_stdio(false);
  Value value{};
  std::cin >> value;
  return value;
}
