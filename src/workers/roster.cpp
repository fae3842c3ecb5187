#include "workers/roster.hpp"

#include <algorithm>
#include <cmath>

namespace heddle::workers {
namespace {

/// While other units wait, none keeps a worker for longer, so that one without an end cannot hold the search.
constexpr Seconds longest_turn{2};
/// Writing a unit down and sending it then takes about a hundredth of its slice.
constexpr Seconds slice_per_byte{1e-5};
constexpr Seconds longest_slice_for_size{5};
constexpr unsigned max_deaths = 3;
constexpr unsigned refusals_worth_a_note = 12;

}  // namespace

Roster::Roster(Ledger& ledger, Pool& pool) : ledger_(ledger), pool_(pool) {
  for (auto unit = ledger.units.begin(); unit != ledger.units.end(); ++unit) waiting_.push_back({unit});
}

bool Roster::has_work() const {
  return !waiting_.empty() || std::ranges::any_of(seats_, [](const Seat& seat) { return !!seat.entry; });
}

Tally Roster::unsaved() const {
  Tally sum;
  for (const Seat& seat : seats_) sum.add(seat.unsaved);
  return sum;
}

bool Roster::is_stuck_on_one_worker() const { return !was_divided_ && refusals_ >= refusals_worth_a_note; }

/// A worker that is out of earshot cannot be asked for work when another runs dry, so there are spare units.
std::size_t Roster::parts_wanted() const {
  const std::size_t wanted = pool_.seats() * (pool_.manner().is_near ? 1 : 2);
  const std::size_t units = std::max<std::size_t>(ledger_.units.size(), 1);
  return std::max<std::size_t>((wanted + units - 1) / units, 1);
}

Seconds Roster::slice_for(const Seat& seat, const Job& terms) const {
  const Pool::Manner manner = pool_.manner();
  // Such a worker cannot go on where it stopped, so it must not stop where it cannot write its work down.
  if (!manner.is_near && seat.unsaved.runs() > 0) return Seconds(terms.seconds_left);
  const std::optional<std::string>& work = seat.entry->unit->work;
  const Seconds for_size = std::min(slice_per_byte * (work ? work->size() : 0), longest_slice_for_size);
  const Seconds usual = std::max({manner.usual_slice, manner.slice_per_seat * pool_.seats(), for_size});
  const Seconds hurried = manner.shortest_slice * std::exp2(std::min(seat.entry->refusals, 32U));
  return std::min({seat.parts > 1 ? hurried : usual, usual, Seconds(terms.seconds)});
}

void Roster::start_job(std::size_t number, Job job) {
  Seat& seat = seats_[number];
  const bool goes_on = seat.entry && pool_.manner().is_near;
  if (!seat.entry) {
    seat.entry = waiting_.front();
    seat.taken_at = Clock::now();
    waiting_.pop_front();
  }
  if (!goes_on) job.unit = *seat.entry->unit;
  seat.is_busy = true;
  seat.was_asked_back = false;
  seat.parts = job.parts = parts_wanted();
  seat.max_runs = job.max_runs;
  job.seconds = slice_for(seat, job).count();
  pool_.submit(number, job);
}

void Roster::hand_out(const Job& terms) {
  seats_.resize(std::max(seats_.size(), pool_.seats()));
  std::uint64_t runs_left = terms.max_runs;
  std::size_t spare = waiting_.size();
  std::vector<std::size_t> starting;
  for (std::size_t number = 0; number < seats_.size(); number++) {
    Seat& seat = seats_[number];
    if (seat.is_busy) {
      runs_left -= seat.max_runs;
    } else if (number >= pool_.seats()) {
      release(seat);
    } else if (seat.entry || spare > 0) {
      spare -= seat.entry ? 0 : 1;
      starting.push_back(number);
    }
  }
  for (std::size_t i = 0; i < starting.size() && runs_left > 0; i++) {
    Job job = terms;
    job.max_runs = std::max<std::uint64_t>(runs_left / (pool_.seats() - i), 1);
    runs_left -= job.max_runs;
    start_job(starting[i], std::move(job));
  }
  if (const std::size_t parts = parts_wanted(); parts > 1)
    for (std::size_t number = 0; number < seats_.size(); number++)
      if (seats_[number].parts == 1) ask_back(number, parts);
}

void Roster::ask_back(std::size_t number, std::size_t parts) {
  Seat& seat = seats_[number];
  if (!seat.is_busy || seat.was_asked_back || !pool_.manner().is_near) return;
  seat.was_asked_back = true;
  seat.parts = std::max(seat.parts, parts);
  pool_.pause(number, parts);
}

bool Roster::recall() {
  for (std::size_t number = 0; number < seats_.size(); number++) ask_back(number, 1);
  return std::ranges::any_of(seats_, &Seat::is_busy);
}

void Roster::release(Seat& seat) {
  if (seat.entry && seat.entry->deaths < max_deaths) waiting_.push_back(*seat.entry);
  seat.entry.reset();
  seat.unsaved = {};
}

void Roster::void_all_but(const Seat& survivor) {
  for (std::size_t number = 0; number < seats_.size(); number++) {
    if (&seats_[number] == &survivor) continue;
    release(seats_[number]);
    ask_back(number, 1);
  }
  waiting_.clear();
}

void Roster::take_back(Pool::Result& result) {
  Seat& seat = seats_.at(result.seat);
  seat.is_busy = false;
  jobs_done_++;
  if (!result.yield) {
    if (seat.entry) seat.entry->deaths++;
    release(seat);
  } else if (!seat.entry) {
    result.yield->tally.void_results();
    ledger_.tally.add(result.yield->tally);
  } else if (!result.yield->rest) {
    seat.unsaved = result.yield->tally;
    seat.entry->unit->weight = result.yield->weight_left;
    seat.entry->refusals++;
    refusals_++;
  } else {
    settle(seat, *result.yield);
  }
}

void Roster::settle(Seat& seat, Yield& yield) {
  if (yield.is_whole_search) void_all_but(seat);
  const std::size_t count = yield.rest->size();
  const bool refused = count == 1 && seat.parts > 1;
  refusals_ += refused ? 1 : 0;
  was_divided_ = was_divided_ || count > 1;

  const unsigned refusals = refused ? seat.entry->refusals + 1 : 0;
  auto unit = ledger_.settle(seat.entry->unit, yield);
  seat.entry.reset();
  seat.unsaved = {};
  if (count == 1) {
    seat.entry = {unit, refusals};
    if (!waiting_.empty() && Clock::now() - seat.taken_at >= longest_turn) release(seat);
  } else {
    for (std::size_t i = 0; i < count; i++) waiting_.push_back({unit++});
  }
}

}  // namespace heddle::workers
