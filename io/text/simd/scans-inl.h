// Scans that convert no numbers: they find a text's gaps, its line ends, and bytes outside a set.

HWY_BEFORE_NAMESPACE();
namespace casemill::io::HWY_NAMESPACE {

class GapScanner {
 public:
  explicit GapScanner(const GapBits& bits) : bits_(bits) {}

  // Reads one byte past the line. Two masks distinguish spaces, zeros and control bytes, which is enough for
  // most lines of a list.
  HWY_INLINE void add_line(const char* line) {
    std::uint64_t spaces = bits_where(line, [](const char* at) HWY_ATTR { return bytes_below(at, ' ' + 1); });
    const std::uint64_t marked = bits_where(
        line, [](const char* at) HWY_ATTR { return hn::Or(bytes_equal(at, '0'), bytes_below(at, ' ')); });
    const std::uint64_t after_space = spaces << 1 | ended_in_space_;
    std::uint64_t starts = after_space & ~spaces;
    if ((((spaces | after_space) & marked) | (spaces & after_space) | left_over_) != 0)
      starts = scan_irregular_line(line, spaces, spaces & marked, ~spaces & marked);
    *bits_.starts++ = starts;
    tokens_ += hwy::PopCount(starts);
    ended_in_space_ = spaces >> 63;
  }

 private:
  // The bits of `left_over_`, which carry a break or a suspect gap to a token that starts the next line.
  static constexpr std::uint64_t kBreak = 1;
  static constexpr std::uint64_t kSuspect = 2;

  // Records the breaks and suspect tokens, and returns the token starts. On entry, `spaces` also marks
  // control and non-ASCII bytes. On return, it marks only whitespace.
  HWY_INLINE std::uint64_t scan_irregular_line(const char* line, std::uint64_t& spaces,
                                               std::uint64_t controls, std::uint64_t zeros) {
    const std::uint64_t line_feeds =
        bits_where(line, [](const char* at) HWY_ATTR { return bytes_equal(at, '\n'); });
    if (controls != line_feeds)
      spaces = bits_where(line, [](const char* at) HWY_ATTR { return spaces_in(load_bytes(at)); });
    const std::uint64_t after_space = spaces << 1 | ended_in_space_;
    const std::uint64_t starts = after_space & ~spaces;
    const std::uint64_t bad_gaps = spaces & ((controls & ~line_feeds) | after_space);
    zeros &= starts & ~(spaces >> 1);
    if (zeros != 0)
      zeros &= bits_where(line + 1, [](const char* at) HWY_ATTR { return digits_in(load_bytes(at)); });

    add(bits_.breaks, line_feeds << 1 | left_over_ % kSuspect, starts);
    add(bits_.suspects, zeros | bad_gaps << 1 | left_over_ / kSuspect, starts);
    left_over_ = (line_feeds >> 63) * kBreak | (bad_gaps >> 63) * kSuspect;
    return starts;
  }

  HWY_INLINE void add(std::uint64_t* words, std::uint64_t by_byte, std::uint64_t starts) const {
    if ((by_byte & starts) == 0) return;
    const std::uint64_t by_token = extract_bits(by_byte, starts);
    words[tokens_ / 64] |= by_token << tokens_ % 64;
    words[tokens_ / 64 + 1] |= by_token >> 1 >> (63 - tokens_ % 64);
  }

  GapBits bits_;
  std::size_t tokens_ = 0;
  std::uint64_t ended_in_space_ = 1;
  std::uint64_t left_over_ = kSuspect;
};

// A ScanGapsFunction.
inline void scan_gaps(std::string_view text, const GapBits& bits) {
  GapScanner scanner(bits);
  std::size_t at = 0;
  for (; at + kCacheLine < text.size(); at += kCacheLine) {
    __builtin_prefetch(text.data() + at + kKernelBlock / 4);
    scanner.add_line(text.data() + at);
  }
  if (at < text.size()) scanner.add_line(padded_line(text.substr(at)).data());
}

// A CountLineEndsFunction.
inline std::uint64_t count_line_ends(std::string_view text, bool after_cr) {
  std::uint64_t count = 0;
  std::uint64_t carry = after_cr ? 1 : 0;
  for (; text.size() >= kCacheLine; text.remove_prefix(kCacheLine)) {
    const std::uint64_t returns =
        bits_where(text.data(), [](const char* at) HWY_ATTR { return bytes_equal(at, '\r'); });
    const std::uint64_t feeds =
        bits_where(text.data(), [](const char* at) HWY_ATTR { return bytes_equal(at, '\n'); });
    count += hwy::PopCount(returns | (feeds & ~(2 * returns + carry)));
    carry = returns >> 63;
  }
  return count + count_line_ends_bytewise(text, carry != 0);
}

// A FindNonmemberFunction.
inline std::size_t find_nonmember(std::string_view text, const AsciiSet& set) {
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
  return at + find_nonmember_bytewise(text.substr(at), set);
}

}  // namespace casemill::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
