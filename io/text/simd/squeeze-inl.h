// Collapses whitespace, so that two outputs can be compared as bytes.

HWY_BEFORE_NAMESPACE();
namespace casemill::io::HWY_NAMESPACE {

// Maps an 8-bit mask to the indices of its set bits, in order.
constexpr auto kKeptIndices = [] {
  std::array<std::array<std::uint8_t, 8>, 256> table{};
  for (std::size_t mask = 0; mask < table.size(); ++mask) {
    std::size_t kept = 0;
    for (std::uint8_t index = 0; index < 8; ++index) {
      if ((mask >> index & 1) != 0) table[mask][kept++] = index;
    }
  }
  return table;
}();

// A SqueezeFunction.
inline void squeeze(std::string_view text, char* copy, std::uint32_t* sizes) {
  constexpr hn::Full64<std::uint8_t> kEightBytes;
  auto* const start = reinterpret_cast<std::uint8_t*>(copy);
  std::uint8_t* out = start;
  std::uint64_t after_space = 1;
  for (std::size_t at = 0; at < text.size(); at += kSqueezeStep) {
    alignas(kVectorBytes) std::array<std::uint8_t, kSqueezeStep> plain;
    std::uint64_t spaces = 0;
    for (std::size_t part = 0; part < kSqueezeStep; part += kVectorBytes) {
      const Bytes bytes = load_bytes(text.data() + at + part);
      const auto is_a_space = spaces_in(bytes);
      hn::Store(hn::IfThenElse(is_a_space, hn::Set(kU8, ' '), bytes), kU8, plain.data() + part);
      std::uint64_t bits = 0;
      hn::StoreMaskBits(kU8, is_a_space, reinterpret_cast<std::uint8_t*>(&bits));
      spaces |= bits << part;
    }
    const std::uint64_t kept = ~(spaces & (spaces << 1 | after_space));
    after_space = spaces >> 63;
    if (kept == UINT64_MAX) {
      out = std::ranges::copy(plain, out).out;
    } else {
      for (std::size_t part = 0; part < kSqueezeStep; part += 8) {
        const auto mask = static_cast<std::uint8_t>(kept >> part);
        const auto indices = hn::LoadU(kEightBytes, kKeptIndices[mask].data());
        hn::StoreU(hn::TableLookupBytes(hn::LoadU(kEightBytes, plain.data() + part), indices), kEightBytes,
                   out);
        out += hwy::PopCount(mask);
      }
    }
    *sizes++ = static_cast<std::uint32_t>(out - start);
  }
}

}  // namespace casemill::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
