#include "search/protocol_check.hpp"

#include <utility>

#include "support/check.hpp"

namespace heddle::search {
namespace {

class ProtocolCheck final : public Strategy {
 public:
  explicit ProtocolCheck(std::unique_ptr<Strategy> strategy) : strategy_(std::move(strategy)) {}

  const Test* propose() override {
    HEDDLE_CHECK(!awaits_trace_);
    const Test* test = strategy_->propose();
    is_new_ = false;
    awaits_trace_ = test != nullptr;
    return test;
  }

  void learn(const Trace& trace) override {
    HEDDLE_CHECK(awaits_trace_);
    awaits_trace_ = false;
    strategy_->learn(trace);
  }

  void observe(const Trace& trace) override { strategy_->observe(trace); }

  [[nodiscard]] Summary summary() const override {
    Summary summary = strategy_->summary();
    HEDDLE_CHECK(!(summary.exhaustive && awaits_trace_));
    return summary;
  }

  [[nodiscard]] std::optional<double> share_explored() const override { return strategy_->share_explored(); }

  std::optional<Remainder> hand_over(std::size_t parts) override {
    HEDDLE_CHECK(!awaits_trace_ && parts > 0);
    std::optional<Remainder> remainder = strategy_->hand_over(parts);
    HEDDLE_CHECK(!remainder || remainder->units.size() <= parts);
    return remainder;
  }

  void take_over(std::string_view unit) override {
    HEDDLE_CHECK(is_new_);
    is_new_ = false;
    strategy_->take_over(unit);
  }

 private:
  std::unique_ptr<Strategy> strategy_;
  bool is_new_ = true;
  bool awaits_trace_ = false;
};

}  // namespace

std::unique_ptr<Strategy> with_protocol_check(std::unique_ptr<Strategy> strategy) {
  return std::make_unique<ProtocolCheck>(std::move(strategy));
}

}  // namespace heddle::search
