// Converts between an input's text and a ParsedInput.
#include <fmt/format.h>

#include <deque>
#include <map>

#include "pipeline/cases/serial_walk.h"
#include "pipeline/gen/input_text.h"
#include "pipeline/gen/value_sampler.h"
#include "pipeline/stress/parsed_input.h"

namespace casemill::stress {
namespace {

using Steps = std::span<const Step>;

Steps header_steps(const Layout& layout) { return Steps(layout.steps).first(layout.header_steps); }
Steps case_steps(const Layout& layout) { return Steps(layout.steps).subspan(layout.header_steps); }
Steps steps_within(const Layout& layout, const Step& repeat) {
  return {&repeat + 1, &layout.steps[repeat.partner]};
}

// Calls `visit` for each step that is not nested in a repeat within `steps`.
template <class Visit>
void for_each_outer(const Layout& layout, Steps steps, Visit visit) {
  for (const Step* step = steps.data(); step != steps.data() + steps.size(); ++step) {
    visit(*step);
    if (step->kind == Step::Kind::kRepeat) step = &layout.steps[step->partner];
  }
}

// An input's contents: a queue of values for each field, and a queue of lengths for each list or repeat.
struct InputContents {
  std::vector<std::deque<InputValue>> values;
  std::map<const Step*, std::deque<std::uint64_t>> lengths;
  std::uint64_t cases = 0;
};

class ContentsCollector final : public CaseVisitor {
 public:
  explicit ContentsCollector(InputContents& contents)
      : CaseVisitor({.empty_rounds = true}), contents_(contents) {}

  void on_length(const Step& step, std::uint64_t length) override {
    contents_.lengths[&step].push_back(length);
  }
  void on_integer(FieldId field, Integer value, std::uint64_t /*index*/, std::size_t /*token*/) override {
    contents_.values[field].push_back({value});
  }
  void on_real(FieldId field, const Real& value, std::uint64_t /*index*/, std::size_t /*token*/) override {
    contents_.values[field].push_back({value.down});
  }
  void on_text(FieldId field, std::string_view text, std::uint64_t /*index*/,
               std::size_t /*token*/) override {
    contents_.values[field].push_back({0, std::string(text)});
  }
  void on_case_end(std::size_t /*last_token*/) override { ++contents_.cases; }
  bool on_values(FieldId /*field*/, TokenRun /*run*/, std::uint64_t /*index*/) override { return false; }

 private:
  InputContents& contents_;
};

template <class Item>
Item take_first(std::deque<Item>& queue) {
  Item first = std::move(queue.at(0));
  queue.pop_front();
  return first;
}

Block assemble(const Layout& layout, Steps steps, InputContents& contents) {
  Block block;
  for_each_outer(layout, steps, [&](const Step& step) {
    if (!step.reads() && step.kind != Step::Kind::kRepeat) return;
    Part& part = block.emplace_back(Part{&step});
    for (std::uint64_t left = part.is_single() ? 1 : take_first(contents.lengths[&step]); left > 0; --left) {
      if (step.reads()) {
        part.data.push_back(take_first(contents.values[step.field]));
      } else {
        part.rounds.push_back(assemble(layout, steps_within(layout, step), contents));
      }
    }
  });
  return block;
}

void write_values(const Field& field, const Part& part, InputText& text) {
  for (const InputValue& datum : part.data) {
    text.add_token(field.is_text()                  ? datum.text
                   : field.type == FieldType::kReal ? real_text(field, datum.number, kMaxDecimals)
                                                    : fmt::to_string(datum.number));
    if (part.step->one_per_line) text.end_line();
  }
}

void write_block(const Layout& layout, Steps steps, const Block& block, InputText& text) {
  auto part = block.begin();
  for_each_outer(layout, steps, [&](const Step& step) {
    if (step.kind == Step::Kind::kLineEnd) text.end_line();
    if (step.reads()) write_values(layout.fields[step.field], *part++, text);
    if (step.kind != Step::Kind::kRepeat) return;
    for (const Block& round : part++->rounds) write_block(layout, steps_within(layout, step), round, text);
    if (step.ends_at_zeros) text.add_zeros_of(step);
  });
}

}  // namespace

ParsedInput ParsedInput::read(io::File file, const Reading& reading) {
  const Layout& layout = *reading.layout;
  InputContents contents;
  contents.values.resize(layout.fields.size());
  ContentsCollector collector(contents);
  walk_serially(std::move(file), reading, [&](Walker& walker) {
    walker.walk(collector);
    return true;
  });
  ParsedInput input{&layout, assemble(layout, header_steps(layout), contents)};
  std::vector<Block>& cases = input.root.emplace_back().rounds;
  while (cases.size() < contents.cases) cases.push_back(assemble(layout, case_steps(layout), contents));
  return input;
}

std::string ParsedInput::text() const {
  std::string whole;
  const TextSink append = [&](std::string_view piece) { whole += piece; };
  InputText text(append);
  write_block(*layout, header_steps(*layout), root, text);
  text.add_lines(layout->opening(cases().size()));
  for (const Block& one_case : cases()) write_block(*layout, case_steps(*layout), one_case, text);
  text.add_lines(layout->closing());
  text.finish();
  return whole;
}

}  // namespace casemill::stress
