#include <algorithm>
#include <deque>
#include <limits>
#include <random>
#include <ranges>

#include "search/races.hpp"
#include "search/sample/corpus.hpp"
#include "search/sample/features.hpp"
#include "search/sample/long_runs.hpp"
#include "search/strategy.hpp"
#include "solver/solver.hpp"

namespace heddle::search {
namespace {

using solver::Answer;
using solver::ExpressionPool;
using solver::ExprId;
using solver::hash_of;
using solver::Model;

/// The most candidates of each sort that one run may give, and the most that may wait.
constexpr unsigned max_candidates_per_run = 16;
constexpr std::size_t max_candidates = 256;
/// About how many runs cost as much as a call of the SMT solver.
constexpr std::uint64_t runs_per_smt_call = 100;

/// Each of these happens once in so many chances.
namespace odds {
constexpr unsigned seed_before_candidate = 4;
constexpr unsigned mutated_input = 8;
constexpr unsigned no_prefix = 2;
constexpr unsigned holds = 3;
constexpr unsigned two_holds = 3;
constexpr unsigned pct = 2;
constexpr unsigned many_priority_changes = 4;
constexpr unsigned round_robin = 16;
constexpr unsigned postponed_stops = 4;
constexpr unsigned flips_of_dull_run = 16;
constexpr unsigned reversals_of_dull_run = 2;
}  // namespace odds

// Each is one more than the most that is drawn.
constexpr unsigned few_priority_changes = 3;
constexpr unsigned many_priority_changes = 8;
constexpr unsigned small_values = 16;

constexpr std::size_t least_expected_steps = 8;
/// The last run counts for one part in so many of the running mean of steps.
constexpr std::size_t mean_parts = 4;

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
/// That paper mutates constraints on pairs at random. This strategy derives *candidates* from the run: the
/// reversal of each race that would make an unseen pair, and solved inputs for each unseen side of a branch.
/// Candidates are run first.
///
/// Under `MemoryModel::c11` the policies also draw stale reads, and a weak access that has never passed over
/// a write gives a candidate in which it does. The runner cuts each such move down to what the model allows.
class Sample final : public Strategy {
 public:
  explicit Sample(SearchContext& context)
      : context_(context),
        random_(context.options.seed),
        test_(context.blank_test()),
        long_runs_(context.options.semantics, context.options.limits) {
    test_.semantics.spinning = Spinning::waits;
    test_.semantics.memory_model = context.options.memory_model;
    test_.semantics.reads_from = context.options.memory_model == MemoryModel::c11;
    test_.lenient = true;
  }

  [[nodiscard]] const Test* propose() override;
  void learn(const Trace& trace) override;
  void observe(const Trace& trace) override;
  [[nodiscard]] Summary summary() const override;
  [[nodiscard]] std::optional<Remainder> hand_over(std::size_t parts) override;
  void take_over(std::string_view unit) override;

 private:
  std::uint64_t below(std::uint64_t limit) { return random_() % limit; }
  bool one_in(std::uint64_t odds) { return below(odds) == 0; }

  void update_watch_set();
  void vary(const Seed& seed);
  void mutate(InputValue& input);
  void choose_policy(Test& test, std::size_t steps);
  void hold_back(const Seed& seed);

  void analyse(const Trace& trace, bool is_interesting);
  void add_candidate(Seed candidate);
  void reverse_races(const Trace& trace, const Seed& seed);
  void pass_over_writes(const Trace& trace, const Seed& seed);
  void flip_decisions(const Trace& trace);
  void postpone_stops(const Trace& trace);
  [[nodiscard]] bool can_afford_solver() const;

  SearchContext& context_;
  std::mt19937_64 random_;
  Test test_;
  LongRuns long_runs_;
  /// Set while the test that was proposed is a long one.
  std::optional<Test> long_test_;
  /// For the `Sampling` of the next test.
  std::vector<SiteId> holds_;
  FeatureMap features_;
  Corpus corpus_;
  std::deque<Seed> candidates_;
  /// The schedule of the next run, if that is to repeat the last with some steps put off.
  std::vector<Move> postponed_;
  bool is_postponing_ = false;
  RaceFinder races_;
  std::vector<ExprId> path_;

  std::uint64_t runs_ = 0;
  std::uint64_t smt_calls_ = 0;
  /// A running mean of the steps in a whole run.
  std::size_t usual_steps_ = 0;
  /// Whether any run had a step or an input.
  bool can_vary_ = false;
};

void Sample::update_watch_set() {
  if (test_.watched == context_.watched) return;
  test_.watched = context_.watched;
  corpus_.forget_schedules();
  features_ = {};
}

const Test* Sample::propose() {
  if (runs_ > 0 && !can_vary_) return nullptr;
  update_watch_set();
  holds_.clear();
  long_test_.reset();
  if (long_runs_.is_due()) {
    long_runs_.prepare(long_test_.emplace(test_));
    choose_policy(*long_test_, long_runs_.expected_steps());
    return &*long_test_;
  }
  is_postponing_ = !postponed_.empty();
  if (is_postponing_) {
    test_.prefix = std::move(postponed_);
    postponed_.clear();
  } else if (!candidates_.empty() && !one_in(odds::seed_before_candidate)) {
    test_.inputs = std::move(candidates_.front().inputs);
    test_.prefix = std::move(candidates_.front().schedule);
    candidates_.pop_front();
  } else if (!corpus_.empty()) {
    vary(corpus_.pick(random_));
  }
  choose_policy(test_, usual_steps_);
  return &test_;
}

void Sample::vary(const Seed& seed) {
  test_.inputs = seed.inputs;
  // Chance reaches into code that the solver cannot see, but it knows nothing of --depth.
  if (!seed.inputs.empty() && !context_.options.depth && one_in(odds::mutated_input))
    mutate(test_.inputs[below(seed.inputs.size())]);
  const std::size_t kept = one_in(odds::no_prefix) ? 0 : below(seed.schedule.size() + 1);
  if (!seed.schedule.empty() && one_in(odds::holds)) hold_back(seed);
  test_.prefix.assign(seed.schedule.begin(), seed.schedule.begin() + kept);
}

/// Picks sites to hold threads at. Each site is as likely as any other, however many threads pass it.
void Sample::hold_back(const Seed& seed) {
  for (unsigned count = one_in(odds::two_holds) ? 2 : 1; count > 0; count--) {
    const auto priority = [salt = random_()](const Move& move) {
      return hash_of(std::array<std::uint64_t, 3>{salt, index(move.site), salt});
    };
    holds_.push_back(std::ranges::min_element(seed.schedule, {}, priority)->site);
  }
}

void Sample::mutate(InputValue& input) {
  enum Mutation : std::uint8_t { neighbour, small_value, any_magnitude, mutation_count };
  switch (below(mutation_count)) {
    case neighbour: input.value += one_in(2) ? Bits{1} : ~Bits{0}; break;
    case small_value: input.value = below(small_values); break;
    default: {
      const std::uint64_t bits = random_();
      input.value = bits >> below(std::numeric_limits<std::uint64_t>::digits);
    }
  }
  input.value &= mask_of(input.variable.width);
}

void Sample::choose_policy(Test& test, std::size_t steps) {
  Sampling sampling{.seed = random_(), .holds = holds_};
  if (long_test_) sampling.seed = long_runs_.seed_from(sampling.seed);
  const bool is_pct = one_in(odds::pct);
  std::uint32_t changes =
      below(one_in(odds::many_priority_changes) ? many_priority_changes : few_priority_changes);
  sampling.expected_steps = std::max(steps - std::min(steps, test.prefix.size()), least_expected_steps);
  // A change of priority at every step makes the threads take turns, which chance all but never does.
  if (one_in(odds::round_robin)) changes = sampling.expected_steps;
  if (is_pct) {
    test.policy = Pct{std::move(sampling), changes};
  } else {
    test.policy = Pos{std::move(sampling)};
  }
}

void Sample::observe(const Trace& trace) {
  long_runs_.note(trace, /*is_long=*/false);
  analyse(trace, true);
}

void Sample::learn(const Trace& trace) {
  runs_++;
  long_runs_.note(trace, long_test_.has_value());
  can_vary_ = can_vary_ || !trace.events.empty() || !trace.inputs.empty() || trace.outgrows_watch_set();
  // Its schedule means nothing to the other runs.
  if (long_test_) return;
  if (trace.outcome != Outcome::cut) {
    const std::size_t steps = std::ranges::count_if(trace.events, &Event::is_step);
    usual_steps_ =
        usual_steps_ == 0 ? steps : (usual_steps_ * (mean_parts - 1) + steps + mean_parts / 2) / mean_parts;
  }
  analyse(trace, corpus_.empty() || !trace.covered.empty());
  if (!is_postponing_ && (trace.outcome == Outcome::discarded || one_in(odds::postponed_stops)))
    postpone_stops(trace);
}

/// A thread that failed an assumption, or left the program, may only have looked too early. The others went
/// on without that thread, so the same run with its last step at the end lets it see all that they did.
void Sample::postpone_stops(const Trace& trace) {
  std::vector<ThreadId> stopped;
  for (const PendingThread& thread : trace.pending)
    if (thread.state == PendingThread::State::stopped) stopped.push_back(thread.next.thread);
  std::vector<Move> last_steps;
  bool changes_order = false;
  for (const Event& event : std::views::reverse(trace.events)) {
    if (!event.is_step()) continue;
    const bool is_last_of_stopped = std::erase(stopped, event.thread) > 0;
    if (is_last_of_stopped && event.access != Access::none) {
      changes_order = changes_order || !postponed_.empty();
      last_steps.push_back(move_of(event));
    } else {
      postponed_.push_back(move_of(event));
    }
  }
  std::ranges::reverse(postponed_);
  postponed_.insert(postponed_.end(), last_steps.rbegin(), last_steps.rend());
  if (!changes_order || trace.outgrows_watch_set()) postponed_.clear();
}

void Sample::analyse(const Trace& trace, bool is_interesting) {
  update_watch_set();
  const unsigned new_features = trace.outgrows_watch_set() ? 0 : features_.add(trace);
  if (new_features > 0) is_interesting = true;
  if (is_interesting || one_in(odds::flips_of_dull_run)) flip_decisions(trace);
  if (!is_interesting && !one_in(odds::reversals_of_dull_run)) return;

  Seed seed;
  for (const Input& input : trace.inputs) seed.inputs.push_back({input.variable, input.value});
  if (!trace.outgrows_watch_set()) {
    copy_schedule(trace.events, seed.schedule);
    reverse_races(trace, seed);
    if (test_.semantics.memory_model == MemoryModel::c11) pass_over_writes(trace, seed);
  }
  if (is_interesting) corpus_.add(std::move(seed), random_);
}

void Sample::add_candidate(Seed candidate) {
  if (candidates_.size() == max_candidates) candidates_.pop_front();
  candidates_.push_back(std::move(candidate));
}

/// Reverses the races that would give an unseen pair, and one more at random, since a bug may need known
/// pairs in a new combination. Each pair of sites is as likely as any other, however often it races.
void Sample::reverse_races(const Trace& trace, const Seed& seed) {
  unsigned candidates = 0;
  const std::uint64_t salt = random_();
  std::pair best_priority(UINT64_MAX, UINT64_MAX);
  Seed random_pick{.inputs = seed.inputs};
  races_.treat_read_locks_as_writes(trace);
  races_.find(trace, {}, [&](const Race& race) {
    const Event& first = trace.events[race.first];
    const std::pair priority(
        hash_of(std::array<std::uint64_t, 4>{salt, index(first.site), index(race.second.site), salt}),
        random_());
    if (priority < best_priority) {
      best_priority = priority;
      random_pick.schedule = reversed(trace, race);
    }
    const auto is_wanted = [&](Feature pair) { return features_.is_worth_a_try(pair, random_()); };
    if (candidates < max_candidates_per_run &&
        (is_wanted(reads_from(race.second, writer_of(trace, first))) ||
         (first.access == Access::read && is_wanted(reads_from(first, &race.second))))) {
      add_candidate({.inputs = seed.inputs, .schedule = reversed(trace, race)});
      candidates++;
    }
  });
  if (!random_pick.schedule.empty()) add_candidate(std::move(random_pick));
}

void Sample::pass_over_writes(const Trace& trace, const Seed& seed) {
  unsigned candidates = 0;
  for (const Event& event : trace.events) {
    const bool is_weak = event.order != MemoryOrder::plain && event.order != MemoryOrder::seq_cst;
    if (!event.has(Event::on_cell) || !is_weak) continue;
    const Event* writer = writer_of(trace, event);
    if (writer == nullptr || writer->thread == event.thread) continue;
    if (!features_.is_worth_a_try(staleness(event), random_())) continue;
    Seed candidate{.inputs = seed.inputs};
    copy_schedule({trace.events.data(), &event + 1}, candidate.schedule);
    candidate.schedule.back().missed++;
    add_candidate(std::move(candidate));
    candidates++;
    if (candidates == max_candidates_per_run) return;
  }
}

bool Sample::can_afford_solver() const { return smt_calls_ * runs_per_smt_call <= runs_; }

/// Flips the decisions that have an unseen side, and one more at random, since a bug may need known sides in
/// a new combination.
void Sample::flip_decisions(const Trace& trace) {
  const std::size_t decisions = trace.events.size() - std::ranges::count_if(trace.events, &Event::is_step);
  if (decisions == 0) return;
  const std::size_t random_pick = can_afford_solver() ? below(decisions) : decisions;
  const std::uint64_t calls_before = context_.solver.work().smt_calls;
  ExpressionPool& pool = context_.solver.pool();
  pool.begin_trace(trace);
  const Model model(trace);
  Model solution;
  path_.clear();
  unsigned tries = 0;
  unsigned depth = 0;
  for (const Event& event : trace.events) {
    if (!is_decision(event)) continue;
    if (counts_toward_depth(event)) depth++;
    if (depth > context_.options.depth.value_or(UINT32_MAX)) break;
    const ExprId condition = pool.condition_of(event);
    const bool is_wanted = event.kind == EventKind::branch && tries < max_candidates_per_run &&
                           features_.is_worth_a_try(branch_side(event, event.before == 0), random_());
    const bool is_random_pick = path_.size() == random_pick && event.kind != EventKind::assume;
    tries += is_wanted ? 1 : 0;
    if ((is_wanted || is_random_pick) &&
        context_.solver.solve(path_, pool.negate(condition), model, solution) == Answer::sat) {
      Seed candidate;
      solution.write_inputs(candidate.inputs);
      copy_schedule({trace.events.data(), &event}, candidate.schedule);
      add_candidate(std::move(candidate));
    }
    path_.push_back(condition);
  }
  smt_calls_ += context_.solver.work().smt_calls - calls_before;
}

/// Each part has all that has been learnt, some of the candidates, and random numbers of its own.
std::optional<Remainder> Sample::hand_over(std::size_t parts) {
  update_watch_set();
  Remainder remainder{.has_gaps = true};
  std::mt19937_64 seeds = random_;
  for (std::size_t part = 0; part < parts && (runs_ == 0 || can_vary_); part++) {
    std::vector<Seed> candidates;
    for (std::size_t candidate = part; candidate < candidates_.size(); candidate += parts)
      candidates.push_back(candidates_[candidate]);
    Encoder out = begin_unit();
    out(seeds(), runs_, smt_calls_, usual_steps_, can_vary_, candidates, corpus_.latest());
    features_.write(out);
    remainder.units.push_back(out.take());
  }
  return remainder;
}

void Sample::take_over(std::string_view unit) {
  update_watch_set();
  UnitDecoder in(unit);
  random_.seed(in.read<std::uint64_t>());
  in(runs_, smt_calls_, usual_steps_, can_vary_, candidates_);
  for (Seed& seed : in.read<std::vector<Seed>>()) corpus_.add(std::move(seed), random_);
  features_.read(in);
}

Summary Sample::summary() const {
  Summary summary{.figures = {{"reads_from_pairs", features_.pairs()}}};
  if (long_runs_.count() != 0) summary.figures["long_runs"] = long_runs_.count();
  summary.gaps.push_back({GapKind::only_sampled});
  return summary;
}

}  // namespace

std::unique_ptr<Strategy> make_sample(SearchContext& context) { return std::make_unique<Sample>(context); }

}  // namespace heddle::search
