#include "workers/dispatcher.hpp"

#include <algorithm>
#include <cmath>

#include "support/check.hpp"

namespace heddle::workers {
namespace {

/// While other units wait, no unit keeps a worker for longer, so an endless one cannot hold up the search.
constexpr Seconds longest_turn{2};
/// Encoding and sending a unit then takes about a hundredth of its slice.
constexpr Seconds slice_per_byte{1e-5};
constexpr Seconds longest_slice_for_size{5};
/// The slice of a unit that will not divide doubles with each refusal, up to this many times.
constexpr unsigned max_doublings = 32;
constexpr unsigned max_deaths = 3;
constexpr unsigned refusals_worth_a_note = 12;
/// A remote worker cannot be asked for work when another runs dry, so each has a spare unit.
constexpr std::size_t units_per_remote_slot = 2;

}  // namespace

Dispatcher::Dispatcher(SearchState& state, Pool& pool) : state_(state), pool_(pool) {
  for (auto unit = state.units.begin(); unit != state.units.end(); ++unit) waiting_.push_back({unit});
}

std::size_t Dispatcher::units_tracked() const {
  const auto holds_unit = [](const WorkerSlot& slot) { return slot.held.has_value(); };
  return waiting_.size() + std::ranges::count_if(slots_, holds_unit);
}

bool Dispatcher::has_work() const { return units_tracked() > 0; }

bool Dispatcher::has_jobs_out() const { return std::ranges::any_of(slots_, &WorkerSlot::is_busy); }

Statistics Dispatcher::unsaved() const {
  Statistics sum;
  for (const WorkerSlot& slot : slots_) sum.add(slot.unsaved);
  return sum;
}

bool Dispatcher::is_stuck_on_one_worker() const {
  return !was_divided_ && refusals_ >= refusals_worth_a_note;
}

std::size_t Dispatcher::parts_wanted() const {
  const std::size_t wanted = pool_.slots() * (pool_.traits().is_local ? 1 : units_per_remote_slot);
  const std::size_t units = std::max<std::size_t>(state_.units.size(), 1);
  return std::max<std::size_t>((wanted + units - 1) / units, 1);
}

Seconds Dispatcher::slice_for(const WorkerSlot& slot, const Job& job) const {
  const Pool::Traits traits = pool_.traits();
  // A remote worker cannot go on where it stopped, so a strategy that cannot encode its work must not stop.
  if (!traits.is_local && slot.unsaved.runs() > 0) return Seconds(job.seconds_left);
  const std::optional<std::string>& work = slot.held->unit->work;
  const Seconds for_size = std::min(slice_per_byte * (work ? work->size() : 0), longest_slice_for_size);
  Seconds slice = std::max({traits.usual_slice, traits.slice_per_slot * pool_.slots(), for_size});
  const bool others_need_work = slot.parts > 1;
  if (others_need_work)
    slice = std::min(slice, traits.shortest_slice * std::exp2(std::min(slot.held->refusals, max_doublings)));
  return std::min(slice, Seconds(job.seconds));
}

void Dispatcher::start_job(std::size_t number, Job job) {
  WorkerSlot& slot = slots_[number];
  HEDDLE_CHECK(!slot.is_busy);
  const bool worker_has_unit = slot.held && pool_.traits().is_local;
  if (!slot.held) {
    HEDDLE_CHECK(!waiting_.empty());
    slot.held = waiting_.front();
    slot.taken_at = Clock::now();
    waiting_.pop_front();
  }
  if (!worker_has_unit) job.unit = *slot.held->unit;
  job.parts = parts_wanted();
  slot.is_busy = true;
  slot.was_recalled = false;
  slot.parts = job.parts;
  slot.max_runs = job.max_runs;
  job.seconds = slice_for(slot, job).count();
  pool_.submit(number, job);
}

void Dispatcher::hand_out(const Job& job_template) {
  slots_.resize(std::max(slots_.size(), pool_.slots()));
  std::uint64_t runs_left = job_template.max_runs;
  std::size_t spare_units = waiting_.size();
  std::vector<std::size_t> starting;
  for (std::size_t number = 0; number < slots_.size(); number++) {
    WorkerSlot& slot = slots_[number];
    if (slot.is_busy) {
      runs_left -= slot.max_runs;
    } else if (number >= pool_.slots()) {
      release(slot);
    } else if (slot.held) {
      starting.push_back(number);
    } else if (spare_units > 0) {
      spare_units--;
      starting.push_back(number);
    }
  }
  for (std::size_t i = 0; i < starting.size() && runs_left > 0; i++) {
    Job job = job_template;
    job.max_runs = std::max<std::uint64_t>(runs_left / (pool_.slots() - i), 1);
    runs_left -= job.max_runs;
    start_job(starting[i], std::move(job));
  }
  const std::size_t parts = parts_wanted();
  if (parts == 1) return;
  for (std::size_t number = 0; number < slots_.size(); number++)
    if (slots_[number].parts == 1) recall(number, parts);
}

void Dispatcher::recall(std::size_t number, std::size_t parts) {
  WorkerSlot& slot = slots_[number];
  if (!slot.is_busy || slot.was_recalled || !pool_.traits().is_local) return;
  slot.was_recalled = true;
  slot.parts = std::max(slot.parts, parts);
  pool_.pause(number, parts);
}

void Dispatcher::recall_jobs() {
  for (std::size_t number = 0; number < slots_.size(); number++) recall(number, 1);
}

void Dispatcher::release(WorkerSlot& slot) {
  if (slot.held && slot.held->deaths < max_deaths) {
    waiting_.push_back(*slot.held);
  } else if (slot.held) {
    units_set_aside_++;
  }
  slot.held.reset();
  slot.unsaved = {};
}

void Dispatcher::make_others_stale(const WorkerSlot& survivor) {
  for (std::size_t number = 0; number < slots_.size(); number++) {
    if (&slots_[number] == &survivor) continue;
    release(slots_[number]);
    recall(number, 1);
  }
  waiting_.clear();
  units_set_aside_ = 0;
}

void Dispatcher::take_back(Pool::Reply& reply) {
  WorkerSlot& slot = slots_.at(reply.slot);
  HEDDLE_CHECK(slot.is_busy);
  slot.is_busy = false;
  has_had_result_ = true;
  const bool is_stale = !slot.held;
  if (!reply.result) {
    if (!is_stale) slot.held->deaths++;
    release(slot);
  } else if (is_stale) {
    reply.result->statistics.discard_results();
    state_.statistics.add(reply.result->statistics);
  } else if (!reply.result->remaining) {
    slot.unsaved = reply.result->statistics;
    slot.held->unit->weight = reply.result->weight_left;
    slot.held->refusals++;
    refusals_++;
  } else {
    replace_unit(slot, *reply.result);
  }
  HEDDLE_CHECK(units_tracked() + units_set_aside_ == state_.units.size());
}

void Dispatcher::replace_unit(WorkerSlot& slot, JobResult& result) {
  if (result.is_whole_search) make_others_stale(slot);
  const std::size_t count = result.remaining->size();
  const bool refused = count == 1 && slot.parts > 1;
  if (refused) refusals_++;
  if (count > 1) was_divided_ = true;

  const unsigned refusals = refused ? slot.held->refusals + 1 : 0;
  auto unit = state_.replace_unit(slot.held->unit, result);
  slot.held.reset();
  slot.unsaved = {};
  if (count == 1) {
    slot.held = {unit, refusals};
    if (!waiting_.empty() && Clock::now() - slot.taken_at >= longest_turn) release(slot);
    return;
  }
  for (std::size_t i = 0; i < count; i++) {
    waiting_.push_back({unit});
    ++unit;
  }
}

}  // namespace heddle::workers
