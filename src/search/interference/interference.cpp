#include <algorithm>
#include <set>
#include <string>

#include "search/interference/exploration.hpp"

namespace heddle::search {
namespace interference {
namespace {

/// Once more memory is known to be shared the forest is stale. The search still goes on for a few runs, since
/// they are likely to show yet more, and one restart can then serve for all of it.
constexpr std::uint64_t min_runs_before_restart = 16;

std::string counted(std::uint64_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

unsigned interferences_before(const TraceMerger::Result& run, std::uint32_t position) {
  return std::ranges::count_if(run.interferences, [&](const TraceMerger::Interference& interference) {
    return !interference.is_repeat && interference.position < position;
  });
}

/// Con2colic testing (Farzan, Holzer, Razavi and Veith, ESEC/FSE 2013): covers every branch that needs at
/// most k interferences, with k rising. docs/interference.md has the design and where it leaves the paper.
///
/// This class finds the shared memory, runs an `Exploration` for that memory, and sums up the results.
class InterferenceSearch final : public Strategy {
 public:
  explicit InterferenceSearch(SearchContext& context) : context_(context), coverage_(context.program) {
    test_ = context.blank_test();
    test_.policy = Solo{};
    test_.semantics.spinning = Spinning::waits;
    test_.semantics.fresh_reads = true;
    test_.recording = {.touches = true, .full_coverage = true};
    shared_.add(context.watched.memory);
  }

  const Test* propose() override {
    if (!exploration_ || (is_stale_ && runs_ >= next_start_)) return start();
    while (ending_ == Ending::none) {
      if (context_.solver.is_stopped()) break;
      if (exploration_->is_full()) return end(Ending::memory);
      const Exploration::Progress progress = exploration_->advance(test_);
      if (is_stale_ && !can_go_on_while_stale(progress)) return start();
      if (progress == Exploration::Progress::has_test) return limited_test();
      if (progress == Exploration::Progress::exhausted)
        return end(exploration_->is_cut_by_bound() ? Ending::bound : Ending::no_candidates);
    }
    return nullptr;
  }

  void learn(const Trace& trace) override {
    ++runs_;
    // No scenario knows when time passes.
    const bool has_ordered_sleeps =
        std::ranges::count(trace.assumptions, AssumptionKind::sleeps_order, &AssumptionRecord::kind) != 0;
    if (!trace.gaps.empty() || has_ordered_sleeps) has_run_with_gaps_ = true;
    if (shared_.add(trace)) make_stale();
    if (!add_cells(trace)) {
      next_start_ = 0;
      record_results(trace, exploration_->degree(), {});
      return;
    }
    const TraceMerger::Result& run = exploration_->learn(trace);
    record_results(trace, 0, run);
    if (!is_stale_ && coverage_.are_all_branches_covered() && !exploration_->has_uncovered_sinks())
      ending_ = Ending::full_coverage;
  }

  [[nodiscard]] Summary summary() const override {
    Summary summary;
    if (!exploration_) return summary;
    if (!is_stale_) summary.gaps.assign(gaps_.begin(), gaps_.end());
    summary.gaps.push_back(why_it_stopped());
    summary.figures = {{"k", std::max(earlier_level_, exploration_->level())},
                       {"scenarios", earlier_scenarios_ + exploration_->scenarios_checked()},
                       {"scenarios_missed", is_stale_ ? 0 : exploration_->mispredictions()}};
    std::string table;
    for (unsigned k = 0; k < coverage_.new_branches().size(); ++k) {
      const std::uint64_t count = coverage_.new_branches()[k];
      if (count == 0) continue;
      summary.figures["new_branches_k" + std::to_string(k)] = count;
      table += (table.empty() ? "" : ", ") + std::to_string(count) + " at k = " + std::to_string(k);
    }
    if (!table.empty()) summary.remarks.push_back("new branches by the number of interferences: " + table);
    for (const auto& [place, k] : failures_) {
      const SourceLine* line = context_.program.line_of(place.second);
      const std::string where = line != nullptr ? " at " + line->file + ":" + std::to_string(line->line) : "";
      summary.remarks.push_back(std::string(name_of(place.first)) + where + " was met with " +
                                (k.is_lower_bound ? "at least " : "") + counted(k.count, "interference"));
    }
    add_guarantee(summary);
    return summary;
  }

 private:
  enum class Ending : std::uint8_t { none, full_coverage, no_candidates, bound, memory };

  struct Degree {
    bool is_lower_bound = false;
    unsigned count = 0;

    auto operator<=>(const Degree&) const = default;
  };

  /// The first run is `main` alone. It leaves the start of each thread that it creates as a dangling action.
  const Test* start() {
    if (exploration_) {
      earlier_scenarios_ += exploration_->scenarios_checked();
      earlier_level_ = std::max(earlier_level_, is_stale_ ? stale_at_level_ : exploration_->level());
    }
    gaps_.clear();
    exploration_ = std::make_unique<Exploration>(context_, cells_, coverage_, gaps_);
    runs_ = 0;
    is_stale_ = false;
    test_.watched.memory = shared_.ranges();
    test_.inputs.clear();
    test_.prefix.clear();
    test_.policy = Solo{ThreadId::main};
    return limited_test();
  }

  /// Under a bound, the run stops before an unforeseen interference that would pass it (7.3).
  const Test* limited_test() {
    const std::optional<unsigned> bound = context_.options.interferences;
    std::get<Solo>(test_.policy).stop_at_interference = bound ? *bound - exploration_->degree() + 1 : 0;
    return &test_;
  }

  const Test* end(Ending ending) {
    ending_ = ending;
    return nullptr;
  }

  /// At degree 0 a restart is cheap, and threads must not meet in memory that is not yet watched: their
  /// interferences would go uncounted.
  [[nodiscard]] bool can_go_on_while_stale(Exploration::Progress progress) const {
    if (progress == Exploration::Progress::exhausted || exploration_->level() > stale_at_level_) return false;
    return progress != Exploration::Progress::has_test || stale_at_level_ > 0 || exploration_->is_solo();
  }

  void make_stale() {
    if (is_stale_) return;
    is_stale_ = true;
    stale_at_level_ = exploration_->level();
    next_start_ = runs_ + std::max(min_runs_before_restart, runs_);
  }

  /// False if a cell was cut in two.
  bool add_cells(const Trace& trace) {
    bool are_whole = true;
    for (const Event& event : trace.events) {
      if (!accesses_cells(event)) continue;
      are_whole &= cells_.add(event.footprint);
      // A read's value must follow from the steps, so all writes to its bytes have to be steps, shared or
      // not.
      if (event.symbol != NodeId::none && shared_.add({&event.footprint, 1})) make_stale();
    }
    for (const PendingThread& thread : trace.pending) {
      const EventKind intent = thread.next.intent;
      if (intent == EventKind::read || intent == EventKind::update)
        are_whole &= cells_.add(thread.next.footprint);
    }
    if (!are_whole) make_stale();
    return are_whole;
  }

  /// A run with unwatched shared memory may have had more interferences than it shows. Its branches are
  /// counted when they are covered again.
  void record_results(const Trace& trace, unsigned at_least, const TraceMerger::Result& run) {
    const bool is_exact = !is_stale_ || exploration_->is_solo();
    if (is_exact) coverage_.cover(trace.covered, interferences_before(run, UINT32_MAX));
    for (const Failure& failure : trace.failures) {
      if (!is_fatal(failure.kind)) continue;
      const Degree degree = {!is_exact, std::max(at_least, interferences_before(run, failure.position))};
      Degree& least = failures_.try_emplace({failure.kind, failure.site}, degree).first->second;
      least = std::min(least, degree);
    }
  }

  [[nodiscard]] Gap why_it_stopped() const {
    switch (ending_) {
      case Ending::full_coverage: return {GapKind::branches_all_covered};
      case Ending::no_candidates: return {GapKind::scenarios_used_up};
      case Ending::bound:
        return {.kind = GapKind::interference_bound, .number = *context_.options.interferences};
      case Ending::memory: return {GapKind::scenario_memory_limit};
      default: return {.kind = GapKind::scenarios_left, .number = exploration_->level()};
    }
  }

  void add_guarantee(Summary& summary) const {
    if (is_stale_ || has_run_with_gaps_ || !gaps_.empty()) return;
    if (ending_ == Ending::no_candidates) {
      summary.remarks.emplace_back("every branch that any inputs and any schedule can reach is covered");
      return;
    }
    const std::optional<unsigned> k =
        ending_ == Ending::bound ? context_.options.interferences : exploration_->finished_degree();
    if (!k || ending_ == Ending::full_coverage) return;
    summary.figures["k_covered"] = *k;
    summary.remarks.push_back("every branch that can be reached with at most " + counted(*k, "interference") +
                              " (a read of what another thread wrote) is covered, whatever the inputs");
  }

  SearchContext& context_;
  SharedMemory shared_;
  Cells cells_;
  Coverage coverage_;
  std::set<Gap> gaps_;
  std::unique_ptr<Exploration> exploration_;
  Test test_;
  Ending ending_ = Ending::none;

  // Since the last start.
  std::uint64_t runs_ = 0;
  bool is_stale_ = false;
  unsigned stale_at_level_ = 0;
  std::uint64_t next_start_ = 0;

  bool has_run_with_gaps_ = false;
  std::uint64_t earlier_scenarios_ = 0;
  unsigned earlier_level_ = 0;
  /// The fewest interferences that led to each failure.
  std::map<std::pair<FindingKind, SiteId>, Degree> failures_;
};

}  // namespace
}  // namespace interference

std::unique_ptr<Strategy> make_interference(SearchContext& context) {
  return std::make_unique<interference::InterferenceSearch>(context);
}

}  // namespace heddle::search
