#include "pipeline/stress/renumbering.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace casemill::stress {
namespace {

constexpr std::size_t kNowhere = SIZE_MAX;

bool bounds_by(const Field& field, FieldId size) {
  return field.bounds.high && field.bounds.high->mentions(size);
}

// The fields that hold the endpoints of edges, or a list of parents.
struct Links {
  FieldId from = 0;
  FieldId to = 0;
  Integer first = 1;  // The lowest vertex.
};

std::optional<Links> find_links(const Layout& layout, FieldId size, bool of_parents) {
  for (const Condition& condition : layout.conditions) {
    if (of_parents ? condition.kind != Condition::Kind::kParents : !condition.is_on_edges()) continue;
    const auto from = condition.lists.front().sole_field();
    const auto to = condition.lists.back().sole_field();
    const auto first = condition.first.constant();
    if (!from || !to || !first) continue;
    if (of_parents ? layout.length_step_of(*from).length.mentions(size)
                   : condition.vertices && condition.vertices->sole_field() == size)
      return Links{*from, *to, *first};
  }
  return {};
}

class Renumbering {
 public:
  explicit Renumbering(SizeScope& scope)
      : layout_(scope.layout),
        scope_(scope),
        size_(scope.parts[0].step->field),
        count_(static_cast<std::size_t>(scope.parts[0].data[0].number)),
        edges_(find_links(layout_, size_, false)),
        parents_(find_links(layout_, size_, true)) {
    if (edges_) list_edges();
  }

  void keep(std::span<const std::size_t> places) {
    places_ = places;
    choose_new_indices();
    if (edges_) drop_merged_edges();
    Numbers numbers = scope_.numbers;
    for_each_part(layout_, scope_.parts, numbers, [&](Part& part, const Numbers& before) {
      if (part.is_counted() && part.step->length.mentions(size_) && !holds_edges(part)) shorten(part);
      if (part.reads()) rename_within(part, before);
    });
    scope_.parts[0].data[0].number = places.size();
  }

  [[nodiscard]] Indices depth_first_order() const {
    if (!edges_) return {};
    Indices order;
    std::vector<bool> is_seen(count_);
    Indices pending(count_);
    std::iota(pending.rbegin(), pending.rend(), 0);
    while (!pending.empty()) {
      const std::size_t vertex = pending.back();
      pending.pop_back();
      if (is_seen[vertex]) continue;
      is_seen[vertex] = true;
      order.push_back(vertex);
      pending.insert(pending.end(), neighbours_[vertex].rbegin(), neighbours_[vertex].rend());
    }
    return order;
  }

 private:
  [[nodiscard]] std::size_t place_of(Integer label, Integer first) const {
    return label >= first && label - first < count_ ? static_cast<std::size_t>(label - first) : kNowhere;
  }

  // Edges nested below the size's own block, as in each round of a repeat, are renumbered but never removed.
  void list_edges() {
    const std::vector<InputValue*> from = values_of(scope_.parts, edges_->from);
    const std::vector<InputValue*> to = values_of(scope_.parts, edges_->to);
    neighbours_.resize(count_);
    for (std::size_t edge = 0; edge < std::min(from.size(), to.size()); ++edge) {
      const auto [one, other] = ends_.emplace_back(place_of(from[edge]->number, edges_->first),
                                                   place_of(to[edge]->number, edges_->first));
      if (one == kNowhere || other == kNowhere) continue;
      neighbours_[one].push_back(other);
      neighbours_[other].push_back(one);
    }
  }

  // Maps each old index to a new one. A removed item gets the index of the kept item that it merges into.
  void choose_new_indices() {
    new_indices_.assign(count_, kNowhere);
    for (std::size_t place = 0; place < places_.size(); ++place) new_indices_[places_[place]] = place;
    if (edges_) spread_along_edges();
    const std::vector<InputValue*> parents =
        parents_ ? values_of(scope_.parts, parents_->from) : std::vector<InputValue*>{};
    for (std::size_t place = 0; place < count_; ++place) {
      if (new_indices_[place] != kNowhere) continue;
      const std::size_t merge_target = place > 0 && place <= parents.size()
                                           ? place_of(parents[place - 1]->number, parents_->first)
                                           : place - 1;
      new_indices_[place] = merge_target < place ? new_indices_[merge_target] : 0;
    }
  }

  // The vertices that merge into one vertex are connected, so a tree stays a tree and a path stays a path.
  void spread_along_edges() {
    Indices queue(places_.begin(), places_.end());
    for (std::size_t next = 0; next < queue.size(); ++next) {
      for (const std::size_t neighbour : neighbours_[queue[next]]) {
        if (new_indices_[neighbour] != kNowhere) continue;
        new_indices_[neighbour] = new_indices_[queue[next]];
        queue.push_back(neighbour);
      }
    }
  }

  [[nodiscard]] bool holds_edges(const Part& part) const {
    if (!edges_) return false;
    const Step& counter = layout_.length_step_of(edges_->from);
    return part.step == &counter ||
           (part.is_counted() && !counter.ends_at_zeros &&
            part.step->length.text() == counter.length.text() && counter.length.sole_field() != size_);
  }

  // Removes the edges that merging has turned into self-loops or duplicates.
  void drop_merged_edges() {
    const auto is_whole = [](auto ends) { return ends.first != kNowhere && ends.second != kNowhere; };
    const auto is_untouched = [&](auto ends) { return is_kept(ends.first) && is_kept(ends.second); };
    std::set<std::pair<std::size_t, std::size_t>> joined;
    const auto join = [&](auto ends) {
      const auto [one, other] = std::minmax(new_indices_[ends.first], new_indices_[ends.second]);
      return one != other && joined.emplace(one, other).second;
    };
    for (const auto& ends : ends_) {
      if (is_whole(ends) && is_untouched(ends)) join(ends);
    }
    Indices kept;
    for (std::size_t edge = 0; edge < ends_.size(); ++edge) {
      if (is_whole(ends_[edge]) && (is_untouched(ends_[edge]) || join(ends_[edge]))) kept.push_back(edge);
    }
    const std::optional<FieldId> edge_count = layout_.length_step_of(edges_->from).length.sole_field();
    for (Part& part : scope_.parts) {
      if (holds_edges(part) && part.length() == ends_.size()) part.select(kept);
      if (part.is_single() && part.step->field == edge_count && edge_count != size_)
        part.data[0].number = kept.size();
    }
  }

  [[nodiscard]] bool is_kept(std::size_t place) const {
    return !places_.empty() && places_[new_indices_[place]] == place;
  }

  // Handles lengths of n - 1, n + 1 and multiples of n. ParsedInput::repair truncates any other list.
  void shorten(Part& part) const {
    const std::size_t length = part.length();
    Indices kept;
    if (length + 1 == count_) {  // One value per item except the first, as in a list of parents.
      for (const std::size_t place : places_.subspan(places_.empty() ? 0 : 1)) kept.push_back(place - 1);
    } else if (length == count_ + 1 && part.step->length.fields().size() == 1 && count_ > 1) {
      kept.push_back(0);
      for (const std::size_t place : places_) kept.push_back(place + 1);
    } else if (length % count_ == 0) {  // A table in row-major order.
      const std::size_t others = length / count_;
      const bool counts_rows = part.step->length.fields().front() == size_;
      for (std::size_t cell = 0; cell < places_.size() * others; ++cell) {
        kept.push_back(counts_rows ? places_[cell / others] * others + cell % others
                                   : cell / places_.size() * count_ + places_[cell % places_.size()]);
      }
    } else {
      return;
    }
    part.select(kept);
  }

  void rename_within(Part& part, const Numbers& numbers) const {
    const FieldId id = part.step->field;
    const Field& field = layout_.fields[id];
    if (field.is_text()) {
      for (InputValue& datum : part.data) {
        if (!bounds_by(field, size_) || datum.text.size() != count_) continue;
        std::string letters;
        for (const std::size_t place : places_) letters += datum.text[place];
        datum.text = std::move(letters);
      }
    } else if (const std::optional<Integer> first = first_label(id, numbers)) {
      for (InputValue& datum : part.data) {
        if (const std::size_t place = place_of(datum.number, *first); place != kNowhere)
          datum.number = *first + new_indices_[place];
      }
    }
  }

  // If the field's values refer to items, as vertices and indices do, returns the first item's label.
  [[nodiscard]] std::optional<Integer> first_label(FieldId id, const Numbers& numbers) const {
    if (edges_ && (id == edges_->from || id == edges_->to)) return edges_->first;
    if (parents_ && id == parents_->from) return parents_->first;
    const Field& field = layout_.fields[id];
    if (field.type != FieldType::kInteger || !bounds_by(field, size_) || is_size(layout_, id)) return {};
    for (const Condition& condition : layout_.conditions) {
      if (condition.kind == Condition::Kind::kPermutation && condition.lists[0].sole_field() == id) return {};
    }
    const Integer first = field.bounds.high->evaluate(numbers) - count_ + 1;
    return first == 0 || first == 1 ? std::optional(first) : std::nullopt;
  }

  const Layout& layout_;
  SizeScope& scope_;
  const FieldId size_;
  const std::size_t count_;
  const std::optional<Links> edges_;
  const std::optional<Links> parents_;
  std::vector<std::pair<std::size_t, std::size_t>> ends_;  // The endpoints of each edge.
  std::vector<Indices> neighbours_;
  std::span<const std::size_t> places_;
  Indices new_indices_;  // The new index for each old index.
};

}  // namespace

bool is_size(const Layout& layout, FieldId field) {
  if (layout.fields[field].type != FieldType::kInteger || layout.fields[field].is_array ||
      field == layout.count_field)
    return false;
  return std::ranges::any_of(layout.steps, [&](const Step& step) { return step.length.mentions(field); }) ||
         std::ranges::any_of(layout.fields,
                             [&](const Field& text) { return text.is_text() && bounds_by(text, field); }) ||
         std::ranges::any_of(layout.conditions, [&](const Condition& condition) {
           return condition.vertices && condition.vertices->mentions(field);
         });
}

void SizeScope::keep(std::span<const std::size_t> places) { Renumbering(*this).keep(places); }

Indices SizeScope::depth_first_order() { return Renumbering(*this).depth_first_order(); }

}  // namespace casemill::stress
