#pragma once

// Games that are given by their moves. A position is a sum of pieces, and a piece is a few natural numbers.

#include <array>
#include <cstdint>
#include <exception>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace casemill::solvers {

inline constexpr std::size_t kWidestPiece = 4;

// The numbers past the game's width are 0.
using Piece = std::array<std::uint64_t, kWidestPiece>;

// Pieces of one width, one after another.
struct Pieces {
  std::span<const std::uint64_t> numbers;
  std::size_t width = 1;

  [[nodiscard]] std::size_t size() const { return numbers.size() / width; }
  [[nodiscard]] Piece operator[](std::size_t index) const {
    Piece piece{};
    for (std::size_t axis = 0; axis < width; ++axis) piece[axis] = numbers[index * width + axis];
    return piece;
  }
  [[nodiscard]] Pieces slice(std::size_t first, std::size_t count) const {
    return {numbers.subspan(first * width, count * width), width};
  }
};

// Consecutive moves, by column. "[t, x - t] for t in (1, 2)" from x = 5 has the columns {1, 2} and {4, 3}.
// Where moves differ in how many pieces they leave, there is one piece's worth of columns, and `ends`.
struct MoveBlock {
  std::size_t count = 0;
  std::span<const std::int64_t> origins;  // The piece that each move is from, or one for all. Never descends.
  std::span<const std::int64_t* const> columns;
  std::span<const std::size_t> ends;  // Where each move's pieces end in the columns.

  // Appends the numbers of the pieces that a move leaves. If one is negative, it appends none and returns
  // false: that is no move.
  bool append_result(std::size_t move, std::vector<std::uint64_t>& numbers) const {
    const std::size_t before = numbers.size();
    const std::size_t first = ends.empty() ? move : move == 0 ? 0 : ends[move - 1];
    std::int64_t signs = 0;
    for (std::size_t row = first; row < (ends.empty() ? move + 1 : ends[move]); ++row) {
      for (const std::int64_t* const column : columns) {
        signs |= column[row];
        numbers.push_back(static_cast<std::uint64_t>(column[row]));
      }
    }
    if (signs < 0) numbers.resize(before);
    return signs >= 0;
  }
};

// Thrown for a piece whose value cannot be given.
struct PieceError : std::exception {
  enum class Cause { kUndefined, kCycle, kTooLarge };

  explicit PieceError(Cause why, std::string words = {}, std::vector<Piece> which = {})
      : cause(why), reason(std::move(words)), pieces(std::move(which)) {}

  Cause cause;
  std::string reason;         // For the message. A source gives one with kUndefined.
  std::vector<Piece> pieces;  // The one at fault, or the cycle from its first piece on.
};

// Steps of work that are left, at about half a nanosecond each.
using Work = std::int64_t;

// Lists a game's moves. One thread at a time.
class MoveSource {
 public:
  // Returns false to stop the listing. The block lasts for the call.
  using Visitor = std::function<bool(const MoveBlock&)>;

  virtual ~MoveSource() = default;

  // One piece's moves come in their order, but those of several may be mixed.
  // Throws PieceError, with no piece: kUndefined, or kTooLarge once `work` runs out.
  virtual void list_moves(Pieces from, Work& work, const Visitor& visit) = 0;
};

}  // namespace casemill::solvers
