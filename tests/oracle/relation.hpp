// Binary relations on the events of a small execution, with the operators of the papers on memory models.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace oracle {

/// A bit for each event.
using EventSet = std::uint64_t;
inline constexpr unsigned max_events = 64;

constexpr EventSet only(unsigned event) { return EventSet{1} << event; }
constexpr bool contains(EventSet events, unsigned event) { return (events & only(event)) != 0; }

template <class Visit>
void for_each_event(EventSet events, const Visit& visit) {
  for (; events != 0; events &= events - 1) visit(static_cast<unsigned>(std::countr_zero(events)));
}

class Relation {
 public:
  /// Empty, on so many events.
  explicit Relation(unsigned size) : size_(size) {}

  void add(unsigned from, EventSet to) { successors_[from] |= to; }
  [[nodiscard]] EventSet successors(unsigned event) const { return successors_[event]; }

  Relation operator|(const Relation& other) const {
    return map([&](unsigned event) { return successors_[event] | other.successors_[event]; });
  }
  Relation operator&(const Relation& other) const {
    return map([&](unsigned event) { return successors_[event] & other.successors_[event]; });
  }
  Relation operator-(const Relation& other) const {
    return map([&](unsigned event) { return successors_[event] & ~other.successors_[event]; });
  }

  /// `R ; S`
  Relation operator*(const Relation& other) const {
    return map([&](unsigned event) {
      EventSet reached = 0;
      for_each_event(successors_[event], [&](unsigned middle) { reached |= other.successors_[middle]; });
      return reached;
    });
  }

  /// `[A] ; R`
  friend Relation operator*(EventSet from, const Relation& relation) {
    return relation.map(
        [&](unsigned event) { return contains(from, event) ? relation.successors_[event] : 0; });
  }

  /// `R ; [A]`
  Relation operator*(EventSet to) const {
    return map([&](unsigned event) { return successors_[event] & to; });
  }

  /// `R?`
  [[nodiscard]] Relation optional() const {
    return map([&](unsigned event) { return successors_[event] | only(event); });
  }

  /// `R \ id`
  [[nodiscard]] Relation without_identity() const {
    return map([&](unsigned event) { return successors_[event] & ~only(event); });
  }

  /// `R+`, by Warshall's algorithm.
  [[nodiscard]] Relation plus() const {
    Relation closure = *this;
    for (unsigned middle = 0; middle < size_; middle++) {
      const EventSet beyond = closure.successors_[middle];
      if (beyond == 0) continue;
      for (unsigned event = 0; event < size_; event++)
        closure.successors_[event] |= contains(closure.successors_[event], middle) ? beyond : 0;
    }
    return closure;
  }

  /// `R*`
  [[nodiscard]] Relation star() const { return plus().optional(); }

  [[nodiscard]] Relation inverse() const {
    Relation result(size_);
    for (unsigned event = 0; event < size_; event++)
      for_each_event(successors_[event], [&](unsigned successor) { result.add(successor, only(event)); });
    return result;
  }

  [[nodiscard]] bool is_empty() const {
    for (unsigned event = 0; event < size_; event++)
      if (successors_[event] != 0) return false;
    return true;
  }

  [[nodiscard]] bool is_irreflexive() const {
    for (unsigned event = 0; event < size_; event++)
      if (contains(successors_[event], event)) return false;
    return true;
  }

  [[nodiscard]] bool is_acyclic() const { return plus().is_irreflexive(); }

 private:
  template <class Successors>
  [[nodiscard]] Relation map(const Successors& successors_of) const {
    Relation result(size_);
    for (unsigned event = 0; event < size_; event++) result.successors_[event] = successors_of(event);
    return result;
  }

  unsigned size_;
  std::array<EventSet, max_events> successors_{};
};

}  // namespace oracle
