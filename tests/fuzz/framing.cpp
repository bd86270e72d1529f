#include "tests/fuzz/framing.h"

#include <fmt/format.h>

#include <array>
#include <deque>
#include <ranges>

#include "pipeline/answers/solving_stages.h"
#include "pipeline/problem/catalogue.h"
#include "pipeline/validate/input_validator.h"
#include "tests/support/in_process.h"

namespace casemill::testing {
namespace {

constexpr std::size_t kHeaderBytes = 2;
constexpr std::size_t kMaxChunks = 6;

Problem with_parameters(std::string_view cases, std::string_view lines, std::string_view game,
                        std::string_view sample) {
  return parse_problem(
      fmt::format("input = {{ cases = '{}', case = [{}] }}\ngame = {{ heaps = 'a', {} }}\n"
                  "answer = {{ win = '{{grundy}}', lose = 'L' }}\nsample = [{{ input = '{}', output = '' }}]",
                  cases, lines, game, sample),
      "parameters");
}

const std::vector<Problem>& framed_problems() {
  static const std::vector<Problem> problems = [] {
    std::vector<Problem> all;
    for (const char* name :
         {"ninja8", "qcj6", "towers", "hdu-2176", "luogu-p1247", "atcoder-abc297-g", "cses-stair-game",
          "hackerrank-tower-breakers", "hackerrank-bowling-pins", "lightoj-1253"}) {
      all.push_back(read_problem(name));
    }
    all.push_back(parse_problem(R"(
      input = { cases = "zero", case = ["n m", { repeat = "n", lines = ["u w:word", "a[m]"] }, { repeat = "m", lines = ["x y"] }] }
      limits = { u = [-5, "n"], nonzero = ["a"], total = { n = 9 } }
      game = { rule = "nim", heaps = "a", view = "stairs" }
      answer = { win = "{grundy}", lose = "L" }
      sample = [{ input = "2 2\n-1 x\n1 2\n0 y\n3 4\n5 6\n7 8\n0 1\n1 1\n0 0\n", output = "6 L" }])",
                                "nested"));
    all.push_back(parse_problem(R"(
      input = { header = ["k T"], cases = "T", case = [{ until = "zero", lines = ["a x:real", "w[k]:word"] }] }
      limits = { x = [-1, "a"], decimals = { x = [0, 1] }, pattern = { w = "[a-c]+" } }
      game = { rule = "range", max = "k", heaps = "a" }
      answer = { win = "{grundy}", lose = "L" }
      sample = [{ input = "1 1\n1 0.5\na\n0 -1\nb\n2 1\nc\n3 2\na\n4 0\nb\n0 0\n", output = "L" }])",
                                "header"));
    // Parameters that are read from the case, before and after the heaps.
    all.push_back(with_parameters("eof", "'n L R', 'a[n]'", "rule = 'range', min = 'L', max = 'R'",
                                  "2 2 5 7 9 1 1 1 3"));
    all.push_back(with_parameters("zero", "'R L n', 'a[n]'", "rule = 'range', min = 'L', max = 'R'",
                                  "5 2 2 7 9 0 0 0"));
    all.push_back(
        with_parameters("count", "'n a[n] R'", "rule = 'range', min = 2, max = 'R'", "2 2 7 9 5 1 3 2"));
    all.push_back(with_parameters("eof", "'k s[k]', 'n a[n]'", "rule = 'subtract', set = 's'",
                                  "2 1 3 3 4 5 6 1 2 1 9"));
    all.push_back(
        with_parameters("eof", "'n a[n]', 'k s[k]'", "rule = 'subtract', set = 's'", "3 4 5 6 2 1 3"));
    all.push_back(with_parameters("eof", "'c n a[n]'", "rule = 'towers', view = 'copies', copies = 'c'",
                                  "3 2 4 9 0 1 1"));
    // Games whose cases are kept, and played in batches. The first folds those that span chunks.
    all.push_back(with_parameters("count", "'n a[n]'", "grundy = '7 // (x % 9)'", "2 3 1 2 3 2 5 9"));
    all.push_back(parse_problem(R"(
      input = { header = ["k s[k]"], cases = "eof", case = ["d", { until = "zero", query = true, lines = ["n a[n]"] }] }
      game = { heaps = "[h % 16 - d % 2 for h in a]", moves = ["x - t for t in s if x >= t"] }
      answer = { win = "{heap} {after} {count}", lose = "{a}", join = "," }
      sample = [{ input = "2 1 3\n0\n2 4 5\n1 2\n0\n1\n1 7\n1 16\n0\n", output = "" }])",
                                "queries"));
    all.push_back(parse_problem(R"(
      input = { cases = "count", case = ["q", { repeat = "q", one_of = ["1 a", "2 k b[k]", "3"] }] }
      game = { rule = "nim", heaps = "a" }
      answer = { win = "{grundy}", lose = "L" }
      sample = [{ input = "2\n3\n1 5\n2 2 7 8\n1 4\n2\n3\n1 2\n", output = "1 2" }])",
                                "kinds"));
    return all;
  }();
  return problems;
}

std::size_t problem_number(const std::string& bytes) {
  return static_cast<unsigned char>(bytes[0]) % framed_problems().size();
}

// A table for a set from the case is built afresh, and with large numbers that takes seconds.
bool would_take_long(const Problem& problem, std::string_view input) {
  const auto both_digits = [](char a, char b) { return io::is_digit(a) && io::is_digit(b); };
  return problem.layout.remembered && std::ranges::adjacent_find(input, both_digits) != input.end();
}

void require_same(const std::string& cut, const std::string& whole) {
  if (cut != whole) throw std::logic_error("in small chunks:\n" + cut + "in one:\n" + whole);
}

// Does what the graph does for solve or validate, but solves the chunks last first, so that each is solved
// before any earlier failure is known. The solver and the chunks are reused, since making them is costly.
class BackwardFlow {
 public:
  BackwardFlow(const Problem& problem, bool validates) : reading_{&problem.layout} {
    stages_ = validates ? validator_.emplace(problem, reading_).stages()
                        : stream_answers(reading_, *(solver_ = CaseSolver::make(problem)),
                                         [this](std::string_view text) { seen_ += text; });
  }

  // The answers, then every failure with its offset. Each piece must end where a token does.
  std::string run(std::span<const std::string_view> pieces) {
    seen_.clear();
    const std::unique_ptr<FileStages> file = stages_.open(test_);
    const std::span chunks = frame(pieces);
    for (Chunk& chunk : std::views::reverse(chunks)) attempt(chunk, [&] { file->solve(chunk); });

    FileResult result;
    for (Chunk& chunk : chunks) {
      const auto locate = [&](std::size_t offset) { return io::TextPosition{1, chunk.text.offset + offset}; };
      attempt(chunk, [&] { file->write(chunk, locate); });
      if (!chunk.failure) continue;
      chunk.failure->position = locate(chunk.failure->offset.value());
      result.fail(*chunk.failure);
      break;
    }
    file->finish(result);
    for (const Failure& failure : result.failures)
      seen_ += fmt::format("{}: {}\n", failure.position.value().column, failure.message);
    return seen_;
  }

 private:
  template <class Step>
  static void attempt(Chunk& chunk, Step step) {
    try {
      step();
    } catch (const Failure& failure) {
      chunk.failure = failure;
    }
  }

  // Up to the first chunk that cannot be framed.
  std::span<Chunk> frame(std::span<const std::string_view> pieces) {
    Cursor cursor(*reading_.layout);
    for (std::size_t index = 0; index < pieces.size(); ++index) {
      Chunk& chunk = chunks_[index];
      chunk.text.text = pieces[index];
      chunk.text.offset = pieces[index].data() - pieces[0].data();
      chunk.text.is_last = index + 1 == pieces.size();
      reading_.tokenize(chunk.text, chunk.tokens);
      chunk.trails.clear();
      if (reading_.layout->flat && index > 0) chunk.trails.guess(*reading_.layout, chunk.tokens);
      chunk.entry = cursor;
      chunk.failure.reset();
      CaseVisitor nobody({.values = false, .plain_cases = true});
      attempt(chunk, [&] { Walker(reading_, chunk.text, chunk.tokens, cursor, &chunk.trails).walk(nobody); });
      chunk.cases_after = cursor.whole_cases();
      if (chunk.failure) return std::span(chunks_).first(index + 1);
    }
    return std::span(chunks_).first(pieces.size());
  }

  Reading reading_;
  std::unique_ptr<CaseSolver> solver_;
  std::optional<InputValidator> validator_;
  Stages stages_;
  io::TestFile test_;
  std::array<Chunk, kMaxChunks> chunks_;
  std::string seen_;
};

BackwardFlow& flow_for(std::size_t problem, bool validates) {
  static std::deque<BackwardFlow> flows = [] {
    std::deque<BackwardFlow> all;
    for (const Problem& each : framed_problems()) {
      for (const bool validating : {false, true}) all.emplace_back(each, validating);
    }
    return all;
  }();
  return flows[2 * problem + (validates ? 1 : 0)];
}

// Cuts after the first `skipped` tokens, and then after every `step`.
std::vector<std::string_view> cut_up(std::string_view text, std::size_t skipped, std::size_t step) {
  std::vector<std::string_view> pieces;
  for (std::size_t tokens = skipped + 1; pieces.size() + 1 < kMaxChunks; tokens = step) {
    const std::string_view last = io::TokenScanner(text).token(tokens - 1);
    if (last.empty()) break;
    pieces.emplace_back(text.begin(), last.end());
    text.remove_prefix(pieces.back().size());
  }
  pieces.push_back(text);
  return pieces;
}

}  // namespace

void check_framing(const std::string& bytes) {
  if (bytes.size() < kHeaderBytes) return;
  const std::string_view input = std::string_view(bytes).substr(kHeaderBytes);
  if (would_take_long(framed_problems()[problem_number(bytes)], input)) return;
  const auto choices = static_cast<unsigned char>(bytes[1]);
  BackwardFlow& flow = flow_for(problem_number(bytes), (choices & 1) != 0);
  const std::string whole = flow.run({&input, 1});
  require_same(flow.run(cut_up(input, choices >> 3, 1 + (choices >> 1 & 3))), whole);
}

void check_cutting(const std::string& bytes) {
  if (bytes.size() < kHeaderBytes) return;
  const Problem& problem = framed_problems()[problem_number(bytes)];
  const Cutting cutting{.chunk = 1U + (bytes[1] & 31U), .maps = (bytes[1] & 32) != 0};
  const std::string input = bytes.substr(kHeaderBytes);
  if (would_take_long(problem, input)) return;
  require_same(solve_text(problem, input, cutting), solve_text(problem, input));
  require_same(validate_text(problem, input, cutting), validate_text(problem, input));
}

std::vector<std::string> framing_seeds() {
  std::vector<std::string> seeds{std::string("\2\3[3, 1,2]\n[4]")};
  for (std::size_t index = 0; index < framed_problems().size(); ++index) {
    for (const char choices : {'\x10', '"', '\x0b'})
      seeds.push_back(std::string{static_cast<char>(index), choices} +
                      framed_problems()[index].samples[0].input);
  }
  return seeds;
}

}  // namespace casemill::testing
