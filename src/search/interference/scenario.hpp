#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "search/interference/forest.hpp"
#include "search/interference/stamped.hpp"

namespace heddle::search::interference {

/// What turns one scenario into a larger one: `action`, with all its ancestors.
struct Extension {
  ActionId action = ActionId::none;
  /// For an interference, the read that takes its value from `action`.
  AccessId read = AccessId::none;

  auto operator<=>(const Extension&) const = default;
};

/// A list in `Histories`.
enum class HistoryId : std::uint32_t { empty = 0 };

/// Lists of extensions that share their tails, so that a scenario costs 12 bytes more than its parent.
class Histories {
 public:
  HistoryId add(HistoryId rest, Extension extension) {
    links_.push_back({extension, rest});
    return static_cast<HistoryId>(links_.size());
  }

  template <class Visit>
  void for_each(HistoryId id, Visit visit) const {
    for (; id != HistoryId::empty; id = links_[index(id) - 1].rest) visit(links_[index(id) - 1].extension);
  }

  [[nodiscard]] std::size_t size() const { return links_.size(); }

 private:
  struct Link {
    Extension extension;
    HistoryId rest = HistoryId::empty;
  };

  std::deque<Link> links_;
};

/// The paper's interference scenario candidate, as it is stored.
struct Candidate {
  /// The open action that it is to reach.
  ActionId sink = ActionId::none;
  HistoryId history = HistoryId::empty;
  /// How many interferences it has.
  std::uint16_t degree = 0;
  /// A shortcut, which is tried once and not extended: the interferences of the run that found the sink.
  bool is_inherited = false;
};

/// An action that a scenario lacks. To become realizable, it must gain one that fits one of its needs.
struct Need {
  ObjectId object = ObjectId::none;
  Service service = Service::write;
  /// The only thread that can help, if there is just one.
  ThreadId thread = ThreadId::none;
  /// For a write, the read that is to take its value.
  AccessId read = AccessId::none;
};

/// A candidate spelt out: one path for each thread, and the interferences between them. It is the causal
/// scenario of its sink, with what had to be added to let the threads get that far.
class Scenario {
 public:
  struct Strand {
    ThreadId thread = ThreadId::main;
    ActionId tip = ActionId::none;
    /// Its part of `actions()`.
    std::uint32_t first = 0;
    std::uint32_t end = 0;
  };

  Scenario(const Forest& forest, const Histories& histories) : forest_(forest), histories_(histories) {}

  /// Merges the candidate's parts. False if they are not compatible.
  bool load(const Candidate& candidate);
  /// Fills `actions()`, which takes time in proportion to their number.
  void list_actions();

  /// Whether adding the action leaves each thread one path, and the sink the last action of its own.
  [[nodiscard]] bool admits(ActionId action) const;
  [[nodiscard]] bool contains(ActionId action) const;

  [[nodiscard]] const Candidate& candidate() const { return candidate_; }
  /// The sink's is the first.
  [[nodiscard]] std::span<const Strand> strands() const { return strands_; }
  /// Null if the thread takes no part.
  [[nodiscard]] const Strand* strand_of(ThreadId thread) const;
  [[nodiscard]] std::span<const ActionId> actions() const { return actions_; }
  /// The write that interferes with a read, or `none`.
  [[nodiscard]] AccessId interference_at(AccessId read) const {
    return interferences_.value_or(read, AccessId::none);
  }
  /// Whether another cell of the same read already comes from the same write, so that it costs no degree.
  [[nodiscard]] bool widens_interference(Extension extension) const;
  /// The same for the same extensions in any order.
  [[nodiscard]] std::uint64_t hash_with(Extension extension) const { return hash_ + hash_of(extension); }

 private:
  static std::uint64_t hash_of(Extension extension);
  void include(ActionId action);

  const Forest& forest_;
  const Histories& histories_;
  Candidate candidate_;
  std::uint64_t hash_ = 0;
  std::vector<Strand> strands_;
  Stamped<ThreadId, std::uint32_t> strand_numbers_;
  Stamped<AccessId, AccessId> interferences_;
  std::vector<ActionId> actions_;
};

}  // namespace heddle::search::interference
