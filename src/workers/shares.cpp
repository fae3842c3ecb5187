#include "workers/shares.hpp"

#include <algorithm>

namespace heddle::workers {
namespace {

/// However much time the others took, the first turns of a suite's searches share at least this part of all.
constexpr double least_share_of_time = 0.1;
/// A shorter turn would be spent on starting the program again.
constexpr Seconds shortest_later_turn{0.1};

}  // namespace

Shares::Shares(SearchBudget whole, const std::vector<std::uint64_t>& runs, unsigned workers)
    : whole_(whole), workers_(workers) {
  for (const std::uint64_t earlier : runs) {
    waiting_.push_back(accounts_.size());
    accounts_.push_back({.runs = earlier});
  }
}

std::size_t Shares::unfinished() const { return std::ranges::count(accounts_, false, &Account::is_finished); }

Seconds Shares::time_owed(const Account& account, Seconds now) const {
  if (accounts_.size() == 1) return account.has_had_turn ? Seconds::zero() : whole_.time;
  const Seconds left = std::max(whole_.time - now, Seconds::zero());
  const std::size_t sharers = unfinished();
  Seconds total = left * std::min<std::size_t>(workers_, sharers);
  for (const Account& each : accounts_)
    if (!each.is_finished) total += each.time_used + (now - each.turn_began.value_or(now));
  const Seconds usual_overrun = overruns_ / std::max<std::size_t>(full_turns_, 1);
  const Seconds share = std::min(total / sharers - account.time_used, left);
  // One long run must not cost the next searches their turns.
  const Seconds owed = share - std::min(usual_overrun, share / 2);
  return account.has_had_turn ? owed : std::max(owed, whole_.time * least_share_of_time / accounts_.size());
}

std::uint64_t Shares::runs_allowed(std::size_t search) const {
  std::uint64_t for_unfinished = whole_.max_runs;
  std::uint64_t not_promised = whole_.max_runs;
  std::size_t place = 0;
  for (std::size_t i = 0; i < accounts_.size(); i++) {
    const Account& each = accounts_[i];
    if (i != search) not_promised -= std::min(not_promised, each.runs);
    if (each.is_finished) for_unfinished -= std::min(for_unfinished, each.runs);
    if (!each.is_finished && i < search) place++;
  }
  const std::size_t sharers = unfinished();
  const std::uint64_t part_of_remainder = place < for_unfinished % sharers ? 1 : 0;
  return std::min(for_unfinished / sharers + part_of_remainder, not_promised);
}

std::optional<Shares::Turn> Shares::begin_turn(Seconds now) {
  for (auto search = waiting_.begin(); search != waiting_.end(); ++search) {
    Account& account = accounts_[*search];
    const Turn turn = {*search, {time_owed(account, now), runs_allowed(*search)}, !account.has_had_turn};
    const bool is_worth_it = turn.budget.time >= shortest_later_turn && turn.budget.max_runs > account.runs;
    if (!turn.is_first && !is_worth_it) continue;
    account.time_given = account.time_used + turn.budget.time;
    account.last_turn = turn.budget.time;
    account.runs = std::max(account.runs, turn.budget.max_runs);
    account.turn_began = now;
    account.has_had_turn = true;
    waiting_.erase(search);
    return turn;
  }
  return std::nullopt;
}

void Shares::end_turn(std::size_t search, Seconds now, std::uint64_t runs, bool is_finished) {
  Account& account = accounts_[search];
  const Seconds taken = now - account.turn_began.value_or(now);
  if (!is_finished) {
    overruns_ += std::max(taken - account.last_turn, Seconds::zero());
    full_turns_++;
  }
  account.time_used += taken;
  account.turn_began.reset();
  account.runs = runs;
  account.is_finished = is_finished;
  if (!is_finished) waiting_.push_back(search);
}

}  // namespace heddle::workers
