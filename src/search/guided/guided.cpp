#include <algorithm>
#include <iterator>
#include <utility>

#include "search/guided/status_report.hpp"

namespace heddle::search {
namespace {

using namespace guided;

/// Rungta, Mercer and Visser, "Efficient Testing of Concurrent Programs with Abstraction-Guided Symbolic
/// Execution" (SPIN 2009). docs/guided.md has the whole picture.
///
/// Each goal has a `TargetSearch`, and the searches take turns. A run that meets another search's goal ends
/// that search too.
class GuidedSearch final : public Strategy {
 public:
  explicit GuidedSearch(SearchContext& context) : shared_(context) {
    for (Goal& goal : choose_goals(shared_.analyses, context.options)) {
      own_searches_.push_back(searches_.size());
      searches_.emplace_back(std::move(goal), shared_);
    }
    shared_.searches = searches_.size();
    test_ = context.blank_test();
    test_.semantics.spinning = Spinning::waits;
    needs_plain_run_ = searches_.empty();
  }

  [[nodiscard]] const Test* propose() override;
  void learn(const Trace& trace) override;
  void observe(const Trace& trace) override { settle_goals(trace, nullptr); }
  [[nodiscard]] Summary summary() const override;
  [[nodiscard]] std::optional<Remainder> hand_over(std::size_t parts) override;
  void take_over(std::string_view unit) override;

 private:
  [[nodiscard]] std::vector<std::size_t> open_searches() const;
  void settle_goals(const Trace& trace, const TargetSearch* current);

  /// `summary` fills its caches.
  mutable SharedState shared_;
  std::vector<TargetSearch> searches_;
  /// The indices of the searches that belong to this work unit.
  std::vector<std::size_t> own_searches_;
  std::size_t turn_ = 0;
  /// With nothing to aim at, the program is still run once.
  bool needs_plain_run_ = false;

  TargetSearch* current_ = nullptr;
  Trial trial_;
  RankedTraces ranked_traces_;
  Test test_;
  std::uint64_t refinements_ = 0;
};

const Test* GuidedSearch::propose() {
  test_.watched = shared_.context.watched;
  if (needs_plain_run_) return &test_;
  for (std::size_t asked = 0; asked < own_searches_.size(); asked++) {
    current_ = &searches_[own_searches_[turn_ % own_searches_.size()]];
    turn_++;
    std::optional<Trial> trial = current_->is_over() ? std::nullopt : current_->next();
    if (!trial) continue;
    trial_ = std::move(*trial);
    ranked_traces_ = prepare_test(trial_, shared_.traces, test_);
    test_.targets = current_->goal().targets;
    return &test_;
  }
  return nullptr;
}

void GuidedSearch::learn(const Trace& trace) {
  if (needs_plain_run_) {
    needs_plain_run_ = false;
    return;
  }
  refinements_ += trial_.is_refinement ? 1 : 0;
  settle_goals(trace, current_);
  if (!current_->is_over()) current_->learn(std::move(trial_), ranked_traces_, trace);
}

void GuidedSearch::settle_goals(const Trace& trace, const TargetSearch* current) {
  if (trace.failures.empty()) return;
  for (TargetSearch& search : searches_)
    if (!search.is_over() && is_met_by(search.goal(), trace, shared_.analyses.map))
      search.succeed(&search == current ? &trial_ : nullptr);
}

Summary GuidedSearch::summary() const {
  Summary summary{.figures = {{"refinements", refinements_}}};
  summary.gaps.push_back({searches_.empty() ? GapKind::nothing_to_aim_at : GapKind::only_guided});
  for (const std::size_t number : own_searches_)
    summary.targets.push_back(status_of(searches_[number], shared_));
  std::ranges::copy(shared_.analyses.omissions.gaps(), std::back_inserter(summary.gaps));
  return summary;
}

std::vector<std::size_t> GuidedSearch::open_searches() const {
  std::vector<std::size_t> open = own_searches_;
  std::erase_if(open, [&](std::size_t number) { return searches_[number].is_over(); });
  return open;
}

/// A unit has whole searches if there are enough, and otherwise shares of their trials, which at first are
/// the abstract trace sets.
std::optional<Remainder> GuidedSearch::hand_over(std::size_t parts) {
  const std::vector<std::size_t> open = open_searches();
  Remainder remainder;
  if (open.empty()) parts = needs_plain_run_ ? 1 : 0;
  // This search may go on, and must not depend on when it was saved.
  auto random = shared_.random;
  for (std::size_t part = 0; part < parts; part++) {
    std::vector<std::size_t> numbers;
    for (std::size_t i = open.empty() ? 0 : part % open.size(); i < open.size(); i += parts)
      numbers.push_back(open[i]);
    Encoder out = begin_unit();
    out(random(), turn_, numbers, shared_.summaries);
    for (const std::size_t number : numbers) {
      // How many parts have this search.
      const std::size_t shares = (parts - part % open.size() + open.size() - 1) / open.size();
      searches_[number].write(out, part / open.size(), shares);
    }
    remainder.units.push_back(out.take());
  }
  return remainder;
}

void GuidedSearch::take_over(std::string_view unit) {
  UnitDecoder in(unit);
  shared_.random.seed(in.read<std::uint64_t>());
  in(turn_, own_searches_, shared_.summaries);
  for (const std::size_t number : own_searches_) {
    in.require(number < searches_.size());
    searches_[number].read(in);
  }
}

}  // namespace

std::unique_ptr<Strategy> make_guided(SearchContext& context) {
  return std::make_unique<GuidedSearch>(context);
}

}  // namespace heddle::search
