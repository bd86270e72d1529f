// Strips the signs from integers, so that the kernel for plain text can convert them.

HWY_BEFORE_NAMESPACE();
namespace casemill::io::HWY_NAMESPACE {

// Maps eight sign bits to the forms of eight tokens.
constexpr auto kFormsBySigns = [] {
  std::array<std::array<std::uint8_t, 8>, 256> table{};
  for (std::size_t signs = 0; signs < table.size(); ++signs) {
    for (std::size_t token = 0; token < 8; ++token)
      table[signs][token] = (signs >> token & 1) != 0 ? Form::kNegative : 0;
  }
  return table;
}();

// A StripSignsFunction.
inline bool strip_signs(std::string_view text, char* copy, std::uint8_t* forms) {
  Bytes before_no_number = hn::Zero(kU8);
  std::uint64_t within_tokens = 0;
  std::uint64_t may_start = 1;
  // Reads one byte past the line.
  const auto add_line = [&](const char* line, char* out) HWY_ATTR {
    const std::uint64_t spaces =
        bits_where(line, [](const char* at) HWY_ATTR { return bytes_below(at, ' ' + 1); });
    const std::uint64_t minuses = bits_where(line, [&](const char* at) HWY_ATTR {
      const auto is_minus = bytes_equal(at, '-');
      const Bytes marks = hn::VecFromMask(kU8, is_minus);
      before_no_number =
          hn::Or(before_no_number, hn::And(marks, hn::VecFromMask(kU8, bytes_below(at + 1, '1'))));
      hn::StoreU(hn::Xor(load_bytes(at), hn::And(marks, hn::Set(kU8, '-' ^ ' '))), kU8,
                 reinterpret_cast<std::uint8_t*>(out + (at - line)));
      return is_minus;
    });
    const std::uint64_t starts = ~spaces & (spaces << 1 | std::exchange(may_start, spaces >> 63));
    within_tokens |= minuses & ~starts;
    std::uint64_t signs = extract_bits(minuses, starts);
    std::uint8_t* const end = forms + hwy::PopCount(starts);
    do {
      std::memcpy(forms, kFormsBySigns[signs & 0xff].data(), 8);
      signs >>= 8;
    } while ((forms += 8) < end);
    forms = end;
  };
  std::size_t at = 0;
  for (; at + kCacheLine < text.size(); at += kCacheLine) {
    __builtin_prefetch(text.data() + at + kKernelBlock);
    add_line(text.data() + at, copy + at);
    if (at % kKernelBlock == 0 && !is_zero(before_no_number)) return false;
  }
  add_line(padded_line(text.substr(at)).data(), copy + at);
  return within_tokens == 0 && is_zero(before_no_number);
}

}  // namespace casemill::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
