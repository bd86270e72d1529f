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

// The ends of some edges, or a list of parents, where those are plain fields.
struct Links {
  FieldId from = 0;
  FieldId to = 0;
  Integer first = 1;  // The lowest vertex.
};

std::optional<Links> find_links(const Layout& layout, FieldId size, bool of_parents) {
  for (const Condition& condition : layout.conditions) {
    if (of_parents ? condition.kind != Condition::Kind::kParents : !condition.is_of_edges()) continue;
    const auto from = condition.lists.front().sole_field();
    const auto to = condition.lists.back().sole_field();
    const auto first = condition.first.constant();
    if (!from || !to || !first) continue;
    if (of_parents ? layout.counter_of(*from).length.mentions(size)
                   : condition.vertices && condition.vertices->sole_field() == size)
      return Links{*from, *to, *first};
  }
  return {};
}

class Renumbering {
 public:
  explicit Renumbering(Extent& extent)
      : layout_(extent.layout),
        extent_(extent),
        size_(extent.parts[0].step->field),
        count_(static_cast<std::size_t>(extent.parts[0].data[0].number)),
        edges_(find_links(layout_, size_, false)),
        parents_(find_links(layout_, size_, true)) {
    if (edges_) list_edges();
  }

  void keep(std::span<const std::size_t> places) {
    places_ = places;
    choose_heirs();
    if (edges_) drop_merged_edges();
    Numbers numbers = extent_.numbers;
    for_each_part(layout_, extent_.parts, numbers, [&](Part& part, const Numbers& before) {
      if (part.is_counted() && part.step->length.mentions(size_) && !holds_edges(part)) shorten(part);
      if (part.reads()) rename_within(part, before);
    });
    extent_.parts[0].data[0].number = places.size();
  }

  [[nodiscard]] Places depth_first_order() const {
    if (!edges_) return {};
    Places order;
    std::vector<bool> is_seen(count_);
    Places pending(count_);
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

  // Edges below the size's own block, as when each round of a repeat has some, are renamed but never dropped.
  void list_edges() {
    const std::vector<Datum*> from = values_of(extent_.parts, edges_->from);
    const std::vector<Datum*> to = values_of(extent_.parts, edges_->to);
    neighbours_.resize(count_);
    for (std::size_t edge = 0; edge < std::min(from.size(), to.size()); ++edge) {
      const auto [one, other] = ends_.emplace_back(place_of(from[edge]->number, edges_->first),
                                                   place_of(to[edge]->number, edges_->first));
      if (one == kNowhere || other == kNowhere) continue;
      neighbours_[one].push_back(other);
      neighbours_[other].push_back(one);
    }
  }

  // Gives each old place a new one: its own, or that of the kept place into which it merges.
  void choose_heirs() {
    heirs_.assign(count_, kNowhere);
    for (std::size_t place = 0; place < places_.size(); ++place) heirs_[places_[place]] = place;
    if (edges_) spread_along_edges();
    const std::vector<Datum*> parents =
        parents_ ? values_of(extent_.parts, parents_->from) : std::vector<Datum*>{};
    for (std::size_t place = 0; place < count_; ++place) {
      if (heirs_[place] != kNowhere) continue;
      const std::size_t elder = place > 0 && place <= parents.size()
                                    ? place_of(parents[place - 1]->number, parents_->first)
                                    : place - 1;
      heirs_[place] = elder < place ? heirs_[elder] : 0;
    }
  }

  // What merges into one vertex is connected, so a tree stays a tree and a path a path.
  void spread_along_edges() {
    Places queue(places_.begin(), places_.end());
    for (std::size_t next = 0; next < queue.size(); ++next) {
      for (const std::size_t neighbour : neighbours_[queue[next]]) {
        if (heirs_[neighbour] != kNowhere) continue;
        heirs_[neighbour] = heirs_[queue[next]];
        queue.push_back(neighbour);
      }
    }
  }

  [[nodiscard]] bool holds_edges(const Part& part) const {
    if (!edges_) return false;
    const Step& counter = layout_.counter_of(edges_->from);
    return part.step == &counter ||
           (part.is_counted() && !counter.ends_at_zeros &&
            part.step->length.text() == counter.length.text() && counter.length.sole_field() != size_);
  }

  // An edge goes if merging has made it a loop, or a copy of another.
  void drop_merged_edges() {
    const auto is_whole = [](auto ends) { return ends.first != kNowhere && ends.second != kNowhere; };
    const auto is_untouched = [&](auto ends) { return is_kept(ends.first) && is_kept(ends.second); };
    std::set<std::pair<std::size_t, std::size_t>> joined;
    const auto join = [&](auto ends) {
      const auto [one, other] = std::minmax(heirs_[ends.first], heirs_[ends.second]);
      return one != other && joined.emplace(one, other).second;
    };
    for (const auto& ends : ends_) {
      if (is_whole(ends) && is_untouched(ends)) join(ends);
    }
    Places kept;
    for (std::size_t edge = 0; edge < ends_.size(); ++edge) {
      if (is_whole(ends_[edge]) && (is_untouched(ends_[edge]) || join(ends_[edge]))) kept.push_back(edge);
    }
    const std::optional<FieldId> edge_count = layout_.counter_of(edges_->from).length.sole_field();
    for (Part& part : extent_.parts) {
      if (holds_edges(part) && part.length() == ends_.size()) part.select(kept);
      if (part.is_single() && part.step->field == edge_count && edge_count != size_)
        part.data[0].number = kept.size();
    }
  }

  [[nodiscard]] bool is_kept(std::size_t place) const {
    return !places_.empty() && places_[heirs_[place]] == place;
  }

  // Handles lengths of n - 1, n + 1 and multiples of n. ParsedInput::mend cuts any other list at its end.
  void shorten(Part& part) const {
    const std::size_t length = part.length();
    Places kept;
    if (length + 1 == count_) {  // Something for each but the first, such as its parent.
      for (const std::size_t place : places_.subspan(places_.empty() ? 0 : 1)) kept.push_back(place - 1);
    } else if (length == count_ + 1 && part.step->length.fields().size() == 1 && count_ > 1) {
      kept.push_back(0);
      for (const std::size_t place : places_) kept.push_back(place + 1);
    } else if (length % count_ == 0) {  // A table, row after row.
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
      for (Datum& datum : part.data) {
        if (!bounds_by(field, size_) || datum.text.size() != count_) continue;
        std::string letters;
        for (const std::size_t place : places_) letters += datum.text[place];
        datum.text = std::move(letters);
      }
    } else if (const std::optional<Integer> first = first_label(id, numbers)) {
      for (Datum& datum : part.data) {
        if (const std::size_t place = place_of(datum.number, *first); place != kNowhere)
          datum.number = *first + heirs_[place];
      }
    }
  }

  // Empty unless the field's values name the things, as a vertex or an index does.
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
  Extent& extent_;
  const FieldId size_;
  const std::size_t count_;
  const std::optional<Links> edges_;
  const std::optional<Links> parents_;
  std::vector<std::pair<std::size_t, std::size_t>> ends_;  // Of each edge.
  std::vector<Places> neighbours_;
  std::span<const std::size_t> places_;
  Places heirs_;  // The new place for each old one.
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

void Extent::keep(std::span<const std::size_t> places) { Renumbering(*this).keep(places); }

Places Extent::depth_first_order() { return Renumbering(*this).depth_first_order(); }

}  // namespace casemill::stress
