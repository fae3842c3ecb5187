#include <algorithm>
#include <functional>
#include <vector>

#include "search/auto/allowance.hpp"
#include "search/auto/space_estimate.hpp"
#include "search/flip/bounded.hpp"
#include "search/graph/graph.hpp"
#include "search/table.hpp"
#include "search/work_unit.hpp"
#include "solver/solver.hpp"
#include "support/check.hpp"

namespace heddle::search {
namespace {

using solver::Solver;

constexpr Effort effort_per_run = 30;
constexpr Effort effort_per_unrecorded_step = 0.25;
constexpr Effort effort_per_repeated_visit = 0.1;
constexpr Effort effort_per_node = 0.25;
constexpr Effort effort_per_query = 10;
constexpr Effort effort_per_smt_call = 5'000;
constexpr Effort effort_per_timeout = 50'000'000;

/// How long a member keeps the runner.
constexpr Effort turn_length = 2'000;
/// Each turn of another member costs `graph` its snapshots, so its own turns grow to this part of its effort.
constexpr double longest_turn_of_leader = 0.125;
/// A search that covers new code is expected to last at least so many times as long as it has.
constexpr double length_after_new_code = 4;
/// Several minutes' worth. A space that needs more is not going to be exhausted.
constexpr Effort out_of_reach = 2e9;

/// With more threads, even the schedules with no preemption are too many.
constexpr std::size_t max_few_threads = 12;

/// A search is divided again and again as it nears its end, and a larger load would slow each division.
constexpr std::size_t max_bytes_carried = 128 << 10;

/// New coverage wins a member a bonus of up to so many shares. This part of the bonus lasts after each turn.
constexpr double max_bonus = 8;
constexpr double bonus_kept = 0.9;
constexpr double sample_weight = 4;

Effort effort_of(const Solver& solver) {
  const solver::SolverWork work = solver.work();
  return effort_per_query * work.queries + effort_per_smt_call * work.smt_calls +
         effort_per_timeout * work.timeouts;
}

/// A guided run that marks a block in a long loop of the set-up has to go through all of that loop.
Effort effort_of_visits(const Trace& trace) {
  Effort effort = 0;
  for (const Event& event : trace.events)
    if (event.kind == EventKind::visit) effort += effort_per_repeated_visit * event.after;
  return effort;
}

bool is_too_large_to_carry(const std::optional<Remainder>& left) {
  return left && !left->units.empty() && left->units.front().size() > max_bytes_carried;
}

struct Member {
  enum class Needs : std::uint8_t { nothing, threads, few_threads, decisions };

  std::string_view name;
  std::function<std::unique_ptr<Strategy>()> make;
  Needs needs = Needs::nothing;
  double weight = 1;
  /// Each work unit can have a part of the member's work; otherwise the first unit has all of it.
  bool divides = false;
  /// Otherwise it only looks for bugs under that model.
  bool knows_c11 = false;

  /// Made for its first turn.
  std::unique_ptr<Strategy> strategy = nullptr;
  bool has_ended = false;
  double bonus = 0;
  /// As in stride scheduling: the member's effort so far, divided by its weight at the time.
  double pass = 0;
  std::uint64_t runs = 0;
};

/// A portfolio led by `graph`.
///
/// While `graph` might end, it has most of the effort. The others share `allowance_beside_leader` by stride
/// scheduling, with more for whichever has lately covered new code. When the samples show that the space is
/// out of reach, `graph` becomes one member among them. All share the solver and its caches and the watched
/// memory, and each observes the others' runs that covered new code or raced.
class Portfolio final : public Strategy {
 public:
  explicit Portfolio(SearchContext& context);

  [[nodiscard]] const Test* propose() override;
  void learn(const Trace& trace) override;
  [[nodiscard]] Summary summary() const override;
  [[nodiscard]] std::optional<Remainder> hand_over(std::size_t parts) override;
  void take_over(std::string_view unit) override;

 private:
  Member& leader() { return members_.front(); }
  [[nodiscard]] bool can_run(const Member& member) const;
  [[nodiscard]] Effort leader_effort_per_run() const { return leader_effort_ / std::max(leader_runs_, 1.0); }
  [[nodiscard]] Effort expected_leader_effort() const;
  /// With the solver's part.
  [[nodiscard]] Effort whole_turn_effort() const {
    return turn_effort_ + effort_of(context_.solver) - solver_effort_;
  }
  [[nodiscard]] bool is_turn_over();
  void end_turn();
  Member& next_member();

  void transfer(auto& codec);

  SearchContext& context_;
  std::vector<Member> members_;
  Member* current_ = nullptr;
  const Test* test_ = nullptr;
  /// The complete member that has ended.
  const Member* finisher_ = nullptr;

  Effort turn_effort_ = 0;
  Effort leader_effort_ = 0;
  Effort others_effort_ = 0;
  Effort solver_effort_ = 0;
  double leader_runs_ = 0;
  Effort leader_effort_at_new_code_ = 0;
  /// When one of them last covered new code.
  Effort others_effort_at_new_code_ = 0;
  /// Of one of the leader's runs.
  double symmetries_ = 1;
  /// The pass of the member that was picked last.
  double pass_ = 0;
  SpaceEstimate space_;
  std::size_t threads_ = 0;
  bool has_decisions_ = false;
  bool is_out_of_reach_ = false;
};

Portfolio::Portfolio(SearchContext& context) : context_(context), solver_effort_(effort_of(context.solver)) {
  using enum Member::Needs;
  members_.push_back({.name = "graph", .make = [&] { return make_graph(context); }, .divides = true});
  if (!context.options.order) {
    members_.push_back({.name = "coverage",
                        .make = [&] { return make_graph(context, Order::coverage); },
                        .needs = decisions,
                        .knows_c11 = true});
  }
  // The other members would not keep to a bound.
  if (!context.options.preemptions && !context.options.depth) {
    members_.push_back({.name = "sample",
                        .make = [&] { return strategy_named("sample").make(context); },
                        .weight = sample_weight,
                        .divides = true});
    // `sample` observes the runs before its first turn.
    members_.back().strategy = members_.back().make();
    members_.push_back({"bounded", [&] { return make_rising_bound(context); }, few_threads});
    for (const StrategyEntry& entry : strategies())
      if (entry.joins_auto) members_.push_back({entry.name, [&] { return entry.make(context); }, threads});
  }
  current_ = &leader();
  current_->strategy = current_->make();
}

bool Portfolio::can_run(const Member& member) const {
  switch (member.needs) {
    case Member::Needs::threads: return !member.has_ended && threads_ > 1;
    case Member::Needs::few_threads: return !member.has_ended && threads_ > 1 && threads_ <= max_few_threads;
    case Member::Needs::decisions: return !member.has_ended && has_decisions_;
    default: return !member.has_ended;
  }
}

const Test* Portfolio::propose() {
  while (finisher_ == nullptr) {
    if (is_turn_over()) {
      end_turn();
      current_ = &next_member();
    }
    if (!current_->strategy) current_->strategy = current_->make();
    test_ = current_->strategy->propose();
    if (test_ != nullptr || context_.solver.is_stopped()) return test_;
    current_->has_ended = true;
    const Summary summary = current_->strategy->summary();
    const bool can_prove = current_->knows_c11 || context_.options.memory_model == MemoryModel::sc;
    const bool has_proved = can_prove && summary.exhaustive && summary.gaps.empty();
    if (current_ == &leader() || has_proved) finisher_ = current_;
  }
  return nullptr;
}

Effort Portfolio::expected_leader_effort() const {
  const Effort by_samples = threads_ > 1 ? space_.most_classes(symmetries_) * leader_effort_per_run() : 0;
  return std::max(length_after_new_code * leader_effort_at_new_code_, by_samples);
}

bool Portfolio::is_turn_over() {
  if (current_->has_ended) return true;
  if (turn_effort_ < turn_length) return false;
  if (current_ != &leader() || is_out_of_reach_) return true;
  return whole_turn_effort() >= longest_turn_of_leader * leader_effort_;
}

void Portfolio::end_turn() {
  const Effort effort = whole_turn_effort();
  turn_effort_ = 0;
  solver_effort_ = effort_of(context_.solver);
  if (current_ == &leader()) {
    leader_effort_ += effort;
  } else {
    others_effort_ += effort;
  }
  current_->pass += effort / (current_->weight * (1 + current_->bonus));
  current_->bonus *= bonus_kept;

  if (!is_out_of_reach_ && space_.classes(symmetries_) * leader_effort_per_run() > out_of_reach) {
    is_out_of_reach_ = true;
    leader().pass = pass_;
  }
}

Member& Portfolio::next_member() {
  const Effort allowance = std::max(allowance_beside_leader(leader_effort_, expected_leader_effort()),
                                    allowance_for_new_code(leader_effort_, others_effort_at_new_code_));
  if (!is_out_of_reach_ && others_effort_ >= allowance) return leader();
  Member* next = is_out_of_reach_ ? &leader() : nullptr;
  for (Member& member : std::span(members_).subspan(1)) {
    // A member that could not run has no claim to the time that has passed.
    member.pass = std::max(member.pass, pass_);
    if (can_run(member) && (next == nullptr || member.pass < next->pass)) next = &member;
  }
  if (next == nullptr) return leader();
  pass_ = next->pass;
  return *next;
}

void Portfolio::learn(const Trace& trace) {
  HEDDLE_CHECK(test_ != nullptr);
  const Pos* pos = std::get_if<Pos>(&test_->policy);
  const bool is_random = pos != nullptr && pos->sampling.holds.empty() && test_->prefix.empty();
  const bool has_all_steps = trace.unrecorded_steps == 0;
  if (is_random && has_all_steps && !is_out_of_reach_) space_.add(trace);
  current_->strategy->learn(trace);
  current_->runs++;
  if (current_ == &leader()) leader_runs_++;
  const bool begins_turn = turn_effort_ == 0;
  if (current_ == &leader() && begins_turn) symmetries_ = count_symmetries(trace);
  turn_effort_ += effort_per_run + trace.events.size() + effort_per_node * trace.nodes.size();
  turn_effort_ += effort_per_unrecorded_step * trace.unrecorded_steps;
  if (std::holds_alternative<Guided>(test_->policy)) turn_effort_ += effort_of_visits(trace);
  threads_ = std::max(threads_, trace.threads.size());
  has_decisions_ = has_decisions_ || !trace.inputs.empty();

  if (!has_all_steps || (trace.covered.empty() && !trace.outgrows_watch_set())) return;
  leader_effort_at_new_code_ = leader_effort_;
  if (current_ != &leader()) others_effort_at_new_code_ = others_effort_ + whole_turn_effort();
  current_->bonus = std::min(current_->bonus + 1, max_bonus);
  for (const Member& member : members_)
    if (&member != current_ && member.strategy && !member.has_ended) member.strategy->observe(trace);
}

void Portfolio::transfer(auto& codec) {
  codec(threads_, has_decisions_, is_out_of_reach_, space_);
  codec(leader_effort_, others_effort_, leader_runs_, pass_);
  for (Member& member : members_) codec(member.pass, member.bonus);
}

/// A unit for each part of `graph`'s work, since the search is over when that is done. The other members go
/// along. A member that cannot write its work down, or has too much to carry, starts again.
std::optional<Remainder> Portfolio::hand_over(std::size_t parts) {
  if (finisher_ != nullptr && finisher_ != &leader()) return Remainder{.is_whole_search = true};
  std::vector<std::optional<Remainder>> remainders;
  for (const Member& member : members_) {
    const bool has_work = member.strategy && (!member.has_ended || &member == &leader());
    remainders.push_back(has_work ? member.strategy->hand_over(member.divides ? parts : 1) : std::nullopt);
  }

  Remainder all = *remainders.front();
  if (all.units.size() > 1 && !is_out_of_reach_) {
    for (std::size_t number = 0; number < members_.size(); number++)
      if (!members_[number].divides && is_too_large_to_carry(remainders[number])) remainders[number].reset();
  }
  for (std::size_t part = 0; part < all.units.size(); part++) {
    Encoder out = begin_unit();
    transfer(out);
    for (std::size_t number = 0; number < members_.size(); number++) {
      const std::optional<Remainder>& left = remainders[number];
      const bool has_unit = left && part < left->units.size();
      const bool starts_here = !left && part == 0 && !members_[number].has_ended;
      const bool has_ended_here = !has_unit && !starts_here;
      out(has_ended_here, has_unit ? left->units[part] : std::string());
    }
    all.units[part] = out.take();
  }
  return all;
}

void Portfolio::take_over(std::string_view unit) {
  UnitDecoder in(unit);
  transfer(in);
  for (Member& member : members_) {
    in(member.has_ended);
    const auto part = in.read<std::string>();
    if (part.empty()) continue;
    if (!member.strategy) member.strategy = member.make();
    member.strategy->take_over(part);
  }
  current_ = &next_member();
}

Summary Portfolio::summary() const {
  const Member& decisive = finisher_ != nullptr ? *finisher_ : members_.front();
  Summary all = decisive.strategy->summary();
  for (const Member& member : members_) {
    if (member.runs == 0) continue;
    Summary summary = member.strategy->summary();
    all.figures.merge(summary.figures);
    all.figures["runs_by_" + std::string(member.name)] = member.runs;
    if (&member != finisher_)
      all.targets.insert(all.targets.end(), summary.targets.begin(), summary.targets.end());
    if (finisher_ == nullptr && &member != &members_.front())
      all.remarks.insert(all.remarks.end(), summary.remarks.begin(), summary.remarks.end());
  }
  return all;
}

}  // namespace

std::unique_ptr<Strategy> make_auto(SearchContext& context) { return std::make_unique<Portfolio>(context); }

}  // namespace heddle::search
