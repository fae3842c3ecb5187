#include <chrono>

#include "search/dpor/dpor.hpp"
#include "search/egt/checkpoint_tuner.hpp"

namespace heddle::search {
namespace {

/// Execution-generated testing (Cadar and Sen, "Symbolic Execution for Software Testing: Three Decades
/// Later", sections 2 and 3.2): at a symbolic branch both sides are checked, and each feasible one goes on
/// from a checkpoint there.
///
/// The runner keeps the checkpoints, as a cache behind the same `Test`. So this strategy is `dpor` with tests
/// that ask for checkpoints, and reaches exactly the same executions. A stack of checkpoints serves the
/// depth-first order.
class Egt final : public Strategy {
 public:
  explicit Egt(SearchContext& context)
      : budget_(context.options.checkpoint_megabytes),
        tuner_(CheckpointTuner::Duration(context.options.limits.checkpoint_after_microseconds)),
        search_(make_dpor(context)) {}

  [[nodiscard]] const Test* propose() override {
    const Test* next = search_->propose();
    if (next == nullptr) return nullptr;
    test_ = *next;
    test_.limits.checkpoint_megabytes = tuner_.wants_trial() ? 0 : budget_;
    test_.limits.checkpoint_after_microseconds = tuner_.threshold().count();
    proposed_at_ = Clock::now();
    return &test_;
  }

  void learn(const Trace& trace) override {
    tuner_.record(duration_cast<CheckpointTuner::Duration>(Clock::now() - proposed_at_), trace.resumed);
    runs_++;
    if (trace.resumed) resumed_++;
    search_->learn(trace);
  }

  [[nodiscard]] Summary summary() const override {
    Summary summary = search_->summary();
    summary.figures["resumed_runs"] = resumed_;
    if (resumed_ == 0 && runs_ > 1)
      summary.remarks.emplace_back("No run went on from a checkpoint: each ran its prefix again.");
    return summary;
  }

  [[nodiscard]] std::optional<double> share_explored() const override { return search_->share_explored(); }
  [[nodiscard]] std::optional<Remainder> hand_over(std::size_t parts) override {
    return search_->hand_over(parts);
  }
  void take_over(std::string_view unit) override { search_->take_over(unit); }

 private:
  using Clock = std::chrono::steady_clock;

  std::uint32_t budget_;
  CheckpointTuner tuner_;
  std::unique_ptr<Strategy> search_;
  Test test_;
  Clock::time_point proposed_at_;
  std::uint64_t resumed_ = 0;
  std::uint64_t runs_ = 0;
};

}  // namespace

std::unique_ptr<Strategy> make_egt(SearchContext& context) { return std::make_unique<Egt>(context); }

}  // namespace heddle::search
