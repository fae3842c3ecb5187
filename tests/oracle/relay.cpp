#include "relay.hpp"

#include <utility>

#include "search/figures.hpp"

namespace oracle {
namespace {

using namespace heddle;
using namespace heddle::search;

constexpr unsigned runs_per_turn = 3;
constexpr std::size_t parts = 3;

class Relay final : public Strategy {
 public:
  Relay(MakeStrategy make, SearchContext& context)
      : make_(std::move(make)), context_(context), strategy_(make_(context)) {}

  const Test* propose() override {
    while (strategy_) {
      const bool has_started_over = strategy_->hand_over(1).value().is_whole_search;
      if (has_started_over) earlier_executions_ = 0;
      if (const Test* test = runs_ < runs_per_turn ? strategy_->propose() : nullptr) return test;
      pass_on();
    }
    return nullptr;
  }

  void learn(const Trace& trace) override {
    runs_++;
    strategy_->learn(trace);
  }

  [[nodiscard]] Summary summary() const override {
    Summary summary = summary_;
    summary.figures[exhaustive_executions] = executions();
    return summary;
  }

 private:
  /// Since the search last started over.
  [[nodiscard]] std::uint64_t executions() const {
    if (!strategy_) return earlier_executions_;
    return earlier_executions_ + strategy_->summary().figures[exhaustive_executions];
  }

  void pass_on() {
    earlier_executions_ = executions();
    const Remainder remainder = strategy_->hand_over(parts).value();
    if (remainder.is_whole_search) {
      units_.clear();
      summary_ = {.exhaustive = true, .figures = summary_.figures};
    }
    units_.insert(units_.end(), remainder.units.begin(), remainder.units.end());
    Summary summary = strategy_->summary();
    summary_.figures.merge(summary.figures);
    summary_.exhaustive = summary_.exhaustive && !remainder.has_gaps;
    summary_.gaps.insert(summary_.gaps.end(), summary.gaps.begin(), summary.gaps.end());

    runs_ = 0;
    strategy_ = units_.empty() ? nullptr : make_(context_);
    if (!strategy_) return;
    strategy_->take_over(units_.back());
    units_.pop_back();
  }

  MakeStrategy make_;
  SearchContext& context_;
  std::unique_ptr<Strategy> strategy_;
  std::vector<std::string> units_;
  Summary summary_{.exhaustive = true};
  unsigned runs_ = 0;
  std::uint64_t earlier_executions_ = 0;
};

}  // namespace

MakeStrategy in_relay(MakeStrategy make) {
  return [make = std::move(make)](SearchContext& context) { return std::make_unique<Relay>(make, context); };
}

}  // namespace oracle
