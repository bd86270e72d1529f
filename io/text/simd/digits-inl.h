// Converts windows of digits to numbers, one window per vector lane.

HWY_BEFORE_NAMESPACE();
namespace casemill::io::HWY_NAMESPACE {

template <class Lane, class Function>
constexpr auto tabulate(Function function) {
  std::array<Lane, kVectorBytes / sizeof(Lane)> table{};
  for (std::size_t lane = 0; lane < table.size(); ++lane) table[lane] = static_cast<Lane>(function(lane));
  return table;
}

// Reverses each sixteen bytes, which puts a token's last digit first.
HWY_INLINE auto reversed(Bytes bytes) {
  static constexpr auto kOrder = tabulate<std::uint8_t>([](std::size_t byte) { return 15 - byte % 16; });
  return hn::BitCast(kU64, hn::TableLookupBytes(bytes, hn::LoadU(kU8, kOrder.data())));
}

// The part of a reversed window that one lane holds, with the bytes from the first separator on blanked.
//
// Bit 4 is set in every digit, clear in every separator, and clear in every digit's value. So inverting bit 4
// and subtracting 1 gives a mask for the digits before the first separator.
template <class Tag>
struct Digits {
  // `reach` is all ones in the lanes whose token extends into this part, and 0 in the others.
  HWY_INLINE Digits(hn::Vec<Tag> text, hn::Vec<Tag> reach) {
    kept = hn::Add(hn::AndNot(text, hn::BitCast(Tag(), hn::Set(kU8, 1 << 4))), reach);
    values = hn::And(hn::BitCast(kU8, kept), hn::SaturatedSub(hn::BitCast(kU8, text), hn::Set(kU8, '0')));
  }

  // Returns the `reach` for the next part of the window.
  [[nodiscard]] HWY_INLINE hn::Vec<Tag> next_reach() const {
    return hn::BitCast(Tag(), hn::BroadcastSignBit(hn::BitCast(hn::RebindToSigned<Tag>(), kept)));
  }

  hn::Vec<Tag> kept;  // The top bit is set in the lanes whose token may continue.
  Bytes values;
};

using EightDigits = Digits<hn::ScalableTag<std::uint64_t>>;
using FourDigits = Digits<hn::ScalableTag<std::uint32_t>>;

HWY_INLINE Lanes all_ones() { return hn::Set(kU64, UINT64_MAX); }

template <class Vector>
HWY_INLINE bool all_finished(Vector kept) {
  return is_zero(hn::BitCast(kU8, hn::ShiftRight<8 * sizeof(hn::TFromV<Vector>) - 1>(kept)));
}

HWY_INLINE auto add_weighted_pairs(hn::Vec<decltype(kI16)> numbers, std::uint32_t weight) {
  auto odd = hn::Zero(kI32);
  const auto weights = hn::BitCast(kI16, hn::Set(kU32, weight << 16 | 1));
  const auto even = hn::ReorderWidenMulAccumulate(kI32, numbers, weights, hn::Zero(kI32), odd);
  return hn::RearrangeToOddPlusEven(even, odd);
}

// Joins reversed digits into numbers of four digits each.
HWY_INLINE auto join_fours(Bytes digits) {
#if HWY_TARGET == HWY_AVX2
  // Highway 1.0.3 has no operation for pmaddubsw, which does in one step what takes it three.
  return add_weighted_pairs({_mm256_maddubs_epi16(digits.raw, _mm256_set1_epi16(10 << 8 | 1))}, 100);
#else
  const auto pairs = hn::BitCast(kU16, digits);
  const auto joined = hn::Sub(pairs, hn::Mul(hn::ShiftRight<8>(pairs), hn::Set(kU16, 256 - 10)));
  return add_weighted_pairs(hn::BitCast(kI16, joined), 100);
#endif
}

// Each 128-bit block of the result holds two numbers of eight digits from `first`, then two from `second`.
HWY_INLINE Words join_eights(Bytes first, Bytes second) {
  return hn::BitCast(
      kU32, add_weighted_pairs(hn::ReorderDemote2To(kI16, join_fours(first), join_fours(second)), 10'000));
}

// x86 shuffles and packs work within 128-bit blocks, which leaves a group's tokens out of order.
template <std::size_t kWidth>
HWY_INLINE Words in_order(Words numbers) {
  if constexpr (kGroup == 8) {
    static constexpr auto kLanes =
        kWidth == 8 ? std::array{0, 1, 4, 5, 2, 3, 6, 7} : std::array{0, 4, 1, 5, 2, 6, 3, 7};
    return hn::TableLookupLanes(numbers, hn::SetTableIndices(kU32, kLanes.data()));
  } else {
    return numbers;
  }
}

// Converts a group of 32-byte windows to eight-digit parts, lowest first. The lanes still need in_order.
HWY_INLINE void split_into_eights(const char* group, Words (&eights)[4], Lanes& kept) {
  // Loads the same sixteen bytes of several windows, one window per 128-bit block.
  const auto load = [&](std::size_t vector, std::size_t from_end) HWY_ATTR {
    const char* const first = group + 2 * vector * kVectorBytes + 16 - from_end;
    if constexpr (kVectorBytes == 16) {
      return reversed(load_bytes(first));
    } else {
      return reversed(hn::ConcatLowerLower(kU8, load_bytes(first + 32), load_bytes(first)));
    }
  };
  Bytes digits[4][2];
  for (std::size_t half = 0; half < 2; ++half) {
    Lanes reach = all_ones();
    for (std::size_t from_end = 0; from_end < 32; from_end += 16) {
      const Lanes first = load(2 * half, from_end);
      const Lanes second = load(2 * half + 1, from_end);
      const EightDigits low(hn::InterleaveLower(kU64, first, second), reach);
      const EightDigits high(hn::InterleaveUpper(kU64, first, second), low.next_reach());
      digits[from_end / 8][half] = low.values;
      digits[from_end / 8 + 1][half] = high.values;
      reach = high.next_reach();
    }
    kept = hn::Or(kept, reach);
  }

  for (std::size_t part = 0; part < 4; ++part) eights[part] = join_eights(digits[part][0], digits[part][1]);
}

// A converter's result. `fits` means that every token ended within its window and fitted in `out`. `has_room`
// means that a narrower window would have been enough.
struct Fit {
  bool fits = false;
  bool has_room = false;
};

// Up to seven digits.
HWY_NOINLINE Fit convert_8(const Windows& windows, std::uint32_t* out) {
  Lanes kept = hn::Zero(kU64);
  for (std::size_t i = 0, count = windows.count; i < count; i += kGroup) {
    const char* const group = windows.bytes + 8 * i;
    const EightDigits first(hn::BitCast(kU64, load_bytes(group)), all_ones());
    const EightDigits second(hn::BitCast(kU64, load_bytes(group + kVectorBytes)), all_ones());
    kept = hn::Or(kept, hn::Or(first.kept, second.kept));
    hn::StoreU(in_order<8>(join_eights(first.values, second.values)), kU32, out + i);
  }
  return {all_finished(kept)};
}

// Up to eleven digits, which is more than 32 bits hold.
HWY_NOINLINE Fit convert_16(const Windows& windows, std::uint32_t* out) {
  Words kept = hn::Zero(kU32);
  Words highest = hn::Zero(kU32);
  for (std::size_t i = 0, count = windows.count; i < count; i += kGroup) {
    Lanes text[4];
    for (std::size_t part = 0; part < 4; ++part)
      text[part] = reversed(load_bytes(windows.bytes + 16 * i + part * kVectorBytes));
    const EightDigits first(hn::InterleaveLower(kU64, text[0], text[1]), all_ones());
    const EightDigits second(hn::InterleaveLower(kU64, text[2], text[3]), all_ones());

    // The next four digits of all the group's tokens fit one vector.
    const auto upper_words = [&](std::size_t part) HWY_ATTR {
      return hn::BitCast(
          kU64, hn::InterleaveUpper(kU32, hn::BitCast(kU32, text[part]), hn::BitCast(kU32, text[part + 1])));
    };
    const auto reach = hn::ReorderDemote2To(kI16, hn::BitCast(kI32, first.next_reach()),
                                            hn::BitCast(kI32, second.next_reach()));
    const FourDigits top(hn::BitCast(kU32, hn::InterleaveLower(kU64, upper_words(0), upper_words(2))),
                         hn::BitCast(kU32, reach));
    const Words high = hn::BitCast(kU32, join_fours(top.values));
    kept = hn::Or(kept, top.kept);
    highest = hn::Max(highest, high);
    const Words numbers =
        hn::Add(hn::Mul(high, hn::Set(kU32, kEightDigits)), join_eights(first.values, second.values));
    hn::StoreU(in_order<16>(numbers), kU32, out + i);
  }
  const std::uint32_t top = hn::GetLane(hn::MaxOfLanes(kU32, highest));
  return {all_finished(kept) && top < UINT32_MAX / kEightDigits,
          top == 0 && std::all_of(out, out + windows.count,
                                  [](std::uint32_t value) { return value < kEightDigits / 10; })};
}

// Up to 31 digits, with leading zeros.
template <class T>
HWY_NOINLINE Fit convert_32(const Windows& windows, T* out) {
  Lanes kept = hn::Zero(kU64);
  bool overflow = false;
  std::uint64_t all_bits = 0;
  for (std::size_t i = 0, count = windows.count; i < count; i += kGroup) {
    Words eights[4];
    split_into_eights(windows.bytes + 32 * i, eights, kept);
    alignas(32) std::uint32_t parts[3][kGroup];
    for (std::size_t part = 0; part < 3; ++part) hn::Store(in_order<32>(eights[part]), kU32, parts[part]);
    overflow |= !is_zero(hn::BitCast(kU8, eights[3]));
    for (std::size_t lane = 0; lane < kGroup; ++lane) {
      std::uint64_t top = 0;
      overflow |= __builtin_mul_overflow(parts[2][lane], std::uint64_t{kEightDigits} * kEightDigits, &top);
      overflow |= __builtin_add_overflow(top, std::uint64_t{parts[1][lane]} * kEightDigits + parts[0][lane],
                                         &out[i + lane]);
      all_bits |= out[i + lane];
    }
  }
  return {all_finished(kept) && !overflow, all_bits <= INT32_MAX};
}

}  // namespace casemill::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
