#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "workers/search.hpp"

namespace heddle::workers {

/// Divides one budget among the searches of a suite, whatever their order.
///
/// All unfinished searches are owed the same: an equal part of what they have had and of what is left. A
/// search has a *turn* for what it is still owed. One that finishes early raises what the others are owed, so
/// those that came before it get another turn.
class Shares {
 public:
  struct Turn {
    std::size_t search = 0;
    SearchBudget budget;
    bool is_first = false;
  };

  /// `runs` has, for each search, the runs that it made before it was resumed.
  Shares(SearchBudget whole, const std::vector<std::uint64_t>& runs, unsigned workers);

  /// None if no waiting search is owed anything. `now` is the time since the start, here and below.
  std::optional<Turn> begin_turn(Seconds now);
  /// `runs` counts all of the search's runs. A search is finished if no more time or runs would help it.
  void end_turn(std::size_t search, Seconds now, std::uint64_t runs, bool is_finished);

  [[nodiscard]] std::size_t unfinished() const;
  /// All that its turns were allowed.
  [[nodiscard]] Seconds time_given(std::size_t search) const { return accounts_[search].time_given; }

 private:
  struct Account {
    Seconds time_given{};
    Seconds last_turn{};
    /// Without the turn in progress.
    Seconds time_used{};
    /// During a turn, the most that it may come to.
    std::uint64_t runs = 0;
    std::optional<Seconds> turn_began;
    bool has_had_turn = false;
    bool is_finished = false;
  };

  [[nodiscard]] Seconds time_owed(const Account& account, Seconds now) const;
  [[nodiscard]] std::uint64_t runs_allowed(std::size_t search) const;

  SearchBudget whole_;
  unsigned workers_;
  std::vector<Account> accounts_;
  std::deque<std::size_t> waiting_;
  /// By how much the turns that ended at a limit overran it, to start the program and to end the last run.
  Seconds overruns_{};
  std::size_t full_turns_ = 0;
};

}  // namespace heddle::workers
