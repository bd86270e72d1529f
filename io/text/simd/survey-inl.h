// What the strict form needs to know of a text's bytes: its gaps, and its letters.

HWY_BEFORE_NAMESPACE();
namespace casemill::io::HWY_NAMESPACE {

// The bits of `bits` that `chosen` has, moved together.
HWY_INLINE std::uint64_t extract_bits(std::uint64_t bits, std::uint64_t chosen) {
#if HWY_TARGET == HWY_AVX2
  return _pext_u64(bits, chosen);
#else
  std::uint64_t extracted = 0;
  for (bits &= chosen; bits != 0; bits &= bits - 1)
    extracted |= std::uint64_t{1} << hwy::PopCount(chosen & ~bits & (bits - 1));
  return extracted;
#endif
}

class GapSurveyor {
 public:
  explicit GapSurveyor(const GapBits& bits) : bits_(bits) {}

  // Reads two bytes before the line, and one after.
  HWY_INLINE void add_line(const char* line) {
    const auto is = [](const char* at, char byte)
                        HWY_ATTR { return hn::Eq(load_bytes(at), hn::Set(kU8, byte)); };
    const std::uint64_t spaces =
        bits_where(line, [](const char* at) HWY_ATTR { return spaces_in(load_bytes(at)); });
    const std::uint64_t breaks = bits_where(line, [&](const char* at) HWY_ATTR { return is(at - 1, '\n'); });
    const std::uint64_t usual = bits_where(line, [&](const char* at) HWY_ATTR {
      const auto has_leading_zero = hn::And(is(at, '0'), digits_in(load_bytes(at + 1)));
      return hn::AndNot(has_leading_zero, hn::Or(is(at - 1, ' '), is(at - 1, '\n')));
    });
    const std::uint64_t starts = ~spaces & (spaces << 1 | std::exchange(may_start_, spaces >> 63));
    const std::uint64_t doubts = ~usual | spaces << 2 | earlier_spaces_ >> 62;
    *bits_.starts++ = starts;
    add(bits_.breaks, breaks, starts);
    add(bits_.doubts, doubts, starts);
    tokens_ += hwy::PopCount(starts);
    earlier_spaces_ = spaces;
  }

 private:
  HWY_INLINE void add(std::uint64_t* words, std::uint64_t by_byte, std::uint64_t starts) const {
    if ((by_byte & starts) == 0) return;
    const std::uint64_t by_token = extract_bits(by_byte, starts);
    words[tokens_ / 64] |= by_token << tokens_ % 64;
    words[tokens_ / 64 + 1] |= by_token >> 1 >> (63 - tokens_ % 64);
  }

  GapBits bits_;
  std::size_t tokens_ = 0;
  std::uint64_t earlier_spaces_ = 0;
  std::uint64_t may_start_ = 1;  // Whether a token may start with the next line.
};

// A SurveyFunction.
inline void survey(std::string_view text, const GapBits& bits) {
  GapSurveyor surveyor(bits);
  surveyor.add_line(PaddedLine(text, 0).bytes());
  std::size_t at = kLine;
  for (; at + kLine < text.size(); at += kLine) surveyor.add_line(text.data() + at);
  if (at < text.size()) surveyor.add_line(PaddedLine(text, at).bytes());
}

// A FindStrangerFunction.
inline std::size_t find_stranger(std::string_view text, const AsciiSet& set) {
  alignas(16) static constexpr std::uint8_t kBitOfRow[16] = {1, 2, 4, 8, 16, 32, 64, 128};
  const Bytes columns = hn::LoadDup128(kU8, set.data());
  const Bytes rows = hn::LoadDup128(kU8, kBitOfRow);
  std::size_t at = 0;
  for (; at + kVectorBytes <= text.size(); at += kVectorBytes) {
    const Bytes bytes = load_bytes(text.data() + at);
    const Bytes members = hn::And(hn::TableLookupBytes(columns, hn::And(bytes, hn::Set(kU8, 15))),
                                  hn::TableLookupBytes(rows, hn::ShiftRight<4>(bytes)));
    if (!hn::AllFalse(kU8, hn::Eq(members, hn::Zero(kU8)))) break;
  }
  return at + find_stranger_bytewise(text.substr(at), set);
}

}  // namespace casemill::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
