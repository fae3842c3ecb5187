#include "search/sample/sample.hpp"

#include <algorithm>
#include <deque>
#include <random>
#include <ranges>

#include "search/races.hpp"
#include "search/sample/corpus.hpp"
#include "search/sample/features.hpp"
#include "solver/solver.hpp"

namespace heddle::search {
namespace {

using solver::Answer;
using solver::ExpressionPool;
using solver::ExprId;
using solver::hash_of;
using solver::Model;

/// The most tests that one run may suggest of each sort, and that may wait.
constexpr unsigned max_leads_per_run = 16;
constexpr std::size_t max_leads = 256;
/// About how many runs cost as much as a call of the SMT solver.
constexpr std::uint64_t runs_per_smt_call = 100;

void copy_schedule(std::span<const Event> events, std::vector<Move>& schedule) {
  for (const Event& event : events)
    if (event.is_step()) schedule.push_back(move_of(event));
}

/// A schedule that ends with the race the other way round.
std::vector<Move> reversed(const Trace& trace, const Race& race) {
  std::vector<Move> schedule;
  copy_schedule(trace.events.first(race.first), schedule);
  for (Position position = race.first + 1; position < race.shown_by; position++) {
    const Event& event = trace.events[position];
    if (event.is_step() && holds(race.past, event.thread, position)) schedule.push_back(move_of(event));
  }
  schedule.push_back({race.second.thread, 0, race.second.site});
  const Event& first = trace.events[race.first];
  if (first.access == Access::read) schedule.push_back(move_of(first));
  return schedule;
}

/// A greybox search over schedules and inputs.
///
/// Each run starts from a seed, follows some of its schedule or none, and then leaves the rest to one of the
/// runner's random policies: PCT (Burckhardt et al., ASPLOS 2010) or partial-order sampling (Yuan, Yang and
/// Gu, CAV 2018), at times with the threads at one or two sites held back. A run with a new reads-from pair
/// or branch becomes a seed, after Wolff et al., "Greybox Fuzzing for Concurrency Testing" (ASPLOS 2024).
/// Where they mutate constraints on pairs at random, this derives *leads* from the run: the reversal of each
/// race that would make an unseen pair, and solved inputs for each unseen side of a branch. Leads are run
/// first.
class Sample final : public Strategy {
 public:
  explicit Sample(SearchContext& context)
      : context_(context), random_(context.options.seed), test_(context.blank_test()) {
    test_.semantics.spinning = Spinning::waits;
    test_.lenient = true;
  }

  [[nodiscard]] const Test* propose() override;
  void learn(const Trace& trace) override;
  void observe(const Trace& trace) override { study(trace, true); }
  [[nodiscard]] Summary summary() const override;
  [[nodiscard]] std::optional<Remainder> hand_over(std::size_t parts) override;
  void take_over(std::string_view unit) override;

 private:
  std::uint64_t below(std::uint64_t limit) { return random_() % limit; }
  bool one_in(std::uint64_t odds) { return below(odds) == 0; }

  void catch_up();
  void vary(const Seed& seed);
  void mutate(InputValue& input);
  void choose_policy();
  void hold_back(const Seed& seed);

  void study(const Trace& trace, bool is_notable);
  void add_lead(Seed lead);
  void lead_from_races(const Trace& trace, const Seed& seed);
  void lead_from_decisions(const Trace& trace);
  void postpone_stops(const Trace& trace);
  [[nodiscard]] bool can_afford_solver();

  SearchContext& context_;
  std::mt19937_64 random_;
  Test test_;
  std::vector<SiteId> holds_;
  FeatureMap features_;
  Corpus corpus_;
  std::deque<Seed> leads_;
  /// The schedule of the next run, if that is to repeat the last with some steps put off.
  std::vector<Move> postponed_;
  bool is_postponing_ = false;
  RaceFinder races_;
  std::vector<ExprId> path_;

  std::uint64_t runs_ = 0;
  std::uint64_t smt_calls_ = 0;
  /// A running mean over whole runs.
  std::size_t usual_steps_ = 0;
  /// Whether any run had a step or an input.
  bool can_vary_ = false;
};

void Sample::catch_up() {
  if (test_.watched == context_.watched) return;
  test_.watched = context_.watched;
  corpus_.forget_schedules();
  features_ = {};
}

const Test* Sample::propose() {
  if (runs_ > 0 && !can_vary_) return nullptr;
  catch_up();
  holds_.clear();
  is_postponing_ = !postponed_.empty();
  if (is_postponing_) {
    test_.prefix = std::exchange(postponed_, {});
  } else if (!leads_.empty() && !one_in(4)) {
    test_.inputs = std::move(leads_.front().inputs);
    test_.prefix = std::move(leads_.front().schedule);
    leads_.pop_front();
  } else if (!corpus_.empty()) {
    vary(corpus_.pick(random_));
  }
  choose_policy();
  return &test_;
}

void Sample::vary(const Seed& seed) {
  test_.inputs = seed.inputs;
  // Chance reaches into code that the solver cannot see, but it knows nothing of --depth.
  if (!seed.inputs.empty() && !context_.options.depth && one_in(8))
    mutate(test_.inputs[below(seed.inputs.size())]);
  const std::size_t kept = one_in(2) ? 0 : below(seed.schedule.size() + 1);
  if (!seed.schedule.empty() && one_in(3)) hold_back(seed);
  test_.prefix.assign(seed.schedule.begin(), seed.schedule.begin() + kept);
}

/// Each site is as likely as any other, however many threads pass it.
void Sample::hold_back(const Seed& seed) {
  for (unsigned count = one_in(3) ? 2 : 1; count > 0; count--) {
    const auto lot = [salt = random_()](const Move& move) {
      return hash_of(std::array<std::uint64_t, 3>{salt, index(move.site), salt});
    };
    holds_.push_back(std::ranges::min_element(seed.schedule, {}, lot)->site);
  }
}

void Sample::mutate(InputValue& input) {
  switch (below(3)) {
    case 0: input.value += one_in(2) ? Bits{1} : ~Bits{0}; break;
    case 1: input.value = below(16); break;
    default: input.value = random_() >> below(64);
  }
  input.value &= mask_of(input.variable.width);
}

void Sample::choose_policy() {
  Sampling sampling{.seed = random_(), .holds = holds_};
  const bool is_pct = one_in(2);
  std::uint32_t changes = one_in(4) ? below(8) : below(3);
  sampling.expected_steps =
      std::max<std::size_t>(usual_steps_ - std::min(usual_steps_, test_.prefix.size()), 8);
  // A change of priority at every step makes the threads take turns, which chance all but never does.
  if (one_in(16)) changes = sampling.expected_steps;
  if (is_pct) {
    test_.policy = Pct{std::move(sampling), changes};
  } else {
    test_.policy = Pos{std::move(sampling)};
  }
}

void Sample::learn(const Trace& trace) {
  runs_++;
  can_vary_ = can_vary_ || !trace.events.empty() || !trace.inputs.empty();
  if (trace.outcome != Outcome::cut) {
    const std::size_t steps = std::ranges::count_if(trace.events, &Event::is_step);
    usual_steps_ = usual_steps_ == 0 ? steps : (usual_steps_ * 3 + steps + 2) / 4;
  }
  study(trace, corpus_.empty() || !trace.covered.empty());
  if (!is_postponing_ && (trace.outcome == Outcome::discarded || one_in(4))) postpone_stops(trace);
}

/// A thread that failed an assumption, or left the program, may only have looked too early. The others went
/// on without it, so the same run with its last step at the end shows it all that they did.
void Sample::postpone_stops(const Trace& trace) {
  std::vector<ThreadId> stopped;
  for (const PendingThread& thread : trace.pending)
    if (thread.state == PendingThread::State::stopped) stopped.push_back(thread.next.thread);
  std::vector<Move> last_steps;
  bool changes_order = false;
  for (const Event& event : std::views::reverse(trace.events)) {
    if (!event.is_step()) continue;
    const bool is_put_off = std::erase(stopped, event.thread) > 0 && event.access != Access::none;
    changes_order = changes_order || (is_put_off && !postponed_.empty());
    (is_put_off ? last_steps : postponed_).push_back(move_of(event));
  }
  std::ranges::reverse(postponed_);
  postponed_.insert(postponed_.end(), last_steps.rbegin(), last_steps.rend());
  if (!changes_order || trace.outgrows_watch_set()) postponed_.clear();
}

void Sample::study(const Trace& trace, bool is_notable) {
  catch_up();
  is_notable = (!trace.outgrows_watch_set() && features_.add(trace) > 0) || is_notable;
  if (is_notable || one_in(16)) lead_from_decisions(trace);
  if (!is_notable && !one_in(2)) return;

  Seed seed;
  for (const Input& input : trace.inputs) seed.inputs.push_back({input.variable, input.value});
  if (!trace.outgrows_watch_set()) {
    copy_schedule(trace.events, seed.schedule);
    lead_from_races(trace, seed);
  }
  if (is_notable) corpus_.add(std::move(seed), random_);
}

void Sample::add_lead(Seed lead) {
  if (leads_.size() == max_leads) leads_.pop_front();
  leads_.push_back(std::move(lead));
}

/// Reverses the races that would give an unseen pair, and one more at random, since a bug may need known
/// pairs in a new combination. Each pair of sites is as likely as any other, however often it races.
void Sample::lead_from_races(const Trace& trace, const Seed& seed) {
  unsigned leads = 0;
  const std::uint64_t salt = random_();
  std::pair best_lot(UINT64_MAX, UINT64_MAX);
  Seed lucky{.inputs = seed.inputs};
  races_.harden_locks(trace);
  races_.find(trace, {}, [&](const Race& race) {
    const Event& first = trace.events[race.first];
    const std::pair lot(
        hash_of(std::array<std::uint64_t, 4>{salt, index(first.site), index(race.second.site), salt}),
        random_());
    if (lot < best_lot) {
      best_lot = lot;
      lucky.schedule = reversed(trace, race);
    }
    const auto is_wanted = [&](Feature pair) { return features_.is_worth_a_try(pair, random_()); };
    if (leads < max_leads_per_run &&
        (is_wanted(reads_from(race.second, writer_of(trace, first))) ||
         (first.access == Access::read && is_wanted(reads_from(first, &race.second))))) {
      add_lead({.inputs = seed.inputs, .schedule = reversed(trace, race)});
      leads++;
    }
  });
  if (!lucky.schedule.empty()) add_lead(std::move(lucky));
}

bool Sample::can_afford_solver() { return smt_calls_ * runs_per_smt_call <= runs_; }

/// Flips the decisions that have an unseen side, and one more at random, since a bug may need known sides in
/// a new combination.
void Sample::lead_from_decisions(const Trace& trace) {
  const std::size_t decisions = trace.events.size() - std::ranges::count_if(trace.events, &Event::is_step);
  if (decisions == 0) return;
  const std::size_t lucky = can_afford_solver() ? below(decisions) : decisions;
  const std::uint64_t calls_before = context_.solver.statistics().smt_calls;
  ExpressionPool& pool = context_.solver.pool();
  pool.begin_trace(trace);
  const Model model(trace);
  Model solution;
  path_.clear();
  unsigned tries = 0;
  unsigned depth = 0;
  for (const Event& event : trace.events) {
    if (event.is_step() || event.kind == EventKind::visit) continue;
    if (counts_toward_depth(event) && ++depth > context_.options.depth.value_or(UINT32_MAX)) break;
    const ExprId condition = pool.condition_of(event);
    const bool is_wanted = event.kind == EventKind::branch && tries < max_leads_per_run &&
                           features_.is_worth_a_try(turns(event, event.before == 0), random_());
    const bool is_lucky = path_.size() == lucky && event.kind != EventKind::assume;
    tries += is_wanted ? 1 : 0;
    if ((is_wanted || is_lucky) &&
        context_.solver.solve(path_, pool.negate(condition), model, solution) == Answer::sat) {
      Seed lead;
      solution.write_inputs(lead.inputs);
      copy_schedule({trace.events.data(), &event}, lead.schedule);
      add_lead(std::move(lead));
    }
    path_.push_back(condition);
  }
  smt_calls_ += context_.solver.statistics().smt_calls - calls_before;
}

/// Each part has all that has been learnt, some of the leads, and random numbers of its own.
std::optional<Remainder> Sample::hand_over(std::size_t parts) {
  catch_up();
  Remainder remainder{.has_gaps = true};
  std::mt19937_64 seeds = random_;
  for (std::size_t part = 0; part < parts && (runs_ == 0 || can_vary_); part++) {
    std::vector<Seed> leads;
    for (std::size_t lead = part; lead < leads_.size(); lead += parts) leads.push_back(leads_[lead]);
    Encoder out = begin_unit();
    out(seeds(), runs_, smt_calls_, usual_steps_, can_vary_, leads, corpus_.latest());
    features_.write(out);
    remainder.units.push_back(out.take());
  }
  return remainder;
}

void Sample::take_over(std::string_view unit) {
  catch_up();
  UnitDecoder in(unit);
  random_.seed(in.read<std::uint64_t>());
  in(runs_, smt_calls_, usual_steps_, can_vary_, leads_);
  for (Seed& seed : in.read<std::vector<Seed>>()) corpus_.add(std::move(seed), random_);
  features_.read(in);
}

Summary Sample::summary() const {
  Summary summary{.figures = {{"reads_from_pairs", features_.pairs()}}};
  summary.gaps.push_back({GapKind::only_sampled});
  return summary;
}

}  // namespace

std::unique_ptr<Strategy> make_sample(SearchContext& context) { return std::make_unique<Sample>(context); }

}  // namespace heddle::search
