#include "search/guided/guided.hpp"

#include <utility>

#include "search/guided/narration.hpp"

namespace heddle::search {
namespace {

using namespace guided;

/// Rungta, Mercer and Visser, "Efficient Testing of Concurrent Programs with Abstraction-Guided Symbolic
/// Execution" (SPIN 2009). docs/guided.md has the whole picture.
///
/// Each goal has a `Campaign`, and they take turns. A run that meets another campaign's goal ends that one
/// too.
class GuidedSearch final : public Strategy {
 public:
  explicit GuidedSearch(SearchContext& context) : workshop_(context) {
    for (Goal& goal : choose_goals(workshop_.analyses, context.options)) {
      ours_.push_back(campaigns_.size());
      campaigns_.emplace_back(std::move(goal), workshop_);
    }
    workshop_.campaigns = campaigns_.size();
    test_ = context.blank_test();
    test_.semantics.spinning = Spinning::waits;
    needs_plain_run_ = campaigns_.empty();
  }

  [[nodiscard]] const Test* propose() override;
  void learn(const Trace& trace) override;
  void observe(const Trace& trace) override { settle_goals(trace, nullptr); }
  [[nodiscard]] Summary summary() const override;
  [[nodiscard]] std::optional<Remainder> hand_over(std::size_t parts) override;
  void take_over(std::string_view unit) override;

 private:
  [[nodiscard]] std::vector<std::size_t> open_campaigns() const;
  void settle_goals(const Trace& trace, const Campaign* runner);

  /// Its caches grow as an account is given.
  mutable Workshop workshop_;
  std::vector<Campaign> campaigns_;
  /// Those of this work unit.
  std::vector<std::size_t> ours_;
  std::size_t turn_ = 0;
  /// With nothing to aim at, the program is still run once.
  bool needs_plain_run_ = false;

  Campaign* current_ = nullptr;
  Trial trial_;
  Itinerary itinerary_;
  Test test_;
  std::uint64_t refinements_ = 0;
};

const Test* GuidedSearch::propose() {
  test_.watched = workshop_.context.watched;
  if (needs_plain_run_) return &test_;
  for (std::size_t asked = 0; asked < ours_.size(); asked++) {
    current_ = &campaigns_[ours_[turn_++ % ours_.size()]];
    std::optional<Trial> trial = current_->is_over() ? std::nullopt : current_->next();
    if (!trial) continue;
    trial_ = std::move(*trial);
    itinerary_ = prepare_test(trial_, workshop_.routes, test_);
    test_.targets = current_->goal().targets;
    return &test_;
  }
  return nullptr;
}

void GuidedSearch::learn(const Trace& trace) {
  if (std::exchange(needs_plain_run_, false)) return;
  refinements_ += trial_.is_refinement ? 1 : 0;
  settle_goals(trace, current_);
  if (!current_->is_over()) current_->learn(std::move(trial_), itinerary_, trace);
}

void GuidedSearch::settle_goals(const Trace& trace, const Campaign* runner) {
  if (trace.failures.empty()) return;
  for (Campaign& campaign : campaigns_)
    if (!campaign.is_over() && is_met_by(campaign.goal(), trace, workshop_.analyses.map))
      campaign.succeed(&campaign == runner ? &trial_ : nullptr);
}

Summary GuidedSearch::summary() const {
  Summary summary{.figures = {{"refinements", refinements_}}};
  summary.gaps.push_back({campaigns_.empty() ? GapKind::nothing_to_aim_at : GapKind::only_guided});
  for (const std::size_t number : ours_)
    summary.targets.push_back(narrate(campaigns_[number].goal(), campaigns_[number].best(), workshop_));
  return summary;
}

std::vector<std::size_t> GuidedSearch::open_campaigns() const {
  std::vector<std::size_t> open = ours_;
  std::erase_if(open, [&](std::size_t number) { return campaigns_[number].is_over(); });
  return open;
}

/// Whole campaigns if there are enough, and otherwise shares of their trials, which at first are the abstract
/// trace sets.
std::optional<Remainder> GuidedSearch::hand_over(std::size_t parts) {
  const std::vector<std::size_t> open = open_campaigns();
  Remainder remainder;
  for (std::size_t part = 0; part < (needs_plain_run_ ? 1 : open.empty() ? 0 : parts); part++) {
    std::vector<std::size_t> numbers;
    for (std::size_t i = open.empty() ? 0 : part % open.size(); i < open.size(); i += parts)
      numbers.push_back(open[i]);
    Encoder out = begin_unit();
    out(workshop_.random(), turn_, numbers);
    for (const std::size_t number : numbers) {
      const std::size_t shares = (parts - part % open.size() + open.size() - 1) / open.size();
      campaigns_[number].write(out, part / open.size(), shares);
    }
    remainder.units.push_back(out.take());
  }
  return remainder;
}

void GuidedSearch::take_over(std::string_view unit) {
  UnitDecoder in(unit);
  workshop_.random.seed(in.read<std::uint64_t>());
  ours_.clear();
  in(turn_, ours_);
  for (const std::size_t number : ours_) {
    in.require(number < campaigns_.size());
    campaigns_[number].read(in);
  }
}

}  // namespace

std::unique_ptr<Strategy> make_guided(SearchContext& context) {
  return std::make_unique<GuidedSearch>(context);
}

}  // namespace heddle::search
