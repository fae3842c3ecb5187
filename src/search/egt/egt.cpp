#include "search/egt/egt.hpp"

#include "search/dpor/dpor.hpp"

namespace heddle {
namespace {

class Egt final : public Strategy {
 public:
  explicit Egt(SearchContext& context)
      : budget_(context.options.checkpoint_megabytes), search_(make_dpor(context)) {}

  [[nodiscard]] const Test* propose() override {
    const Test* next = search_->propose();
    if (next == nullptr) return nullptr;
    test_ = *next;
    test_.checkpoint_megabytes = budget_;
    return &test_;
  }

  void learn(const Trace& trace) override {
    (trace.resumed ? resumed_ : started_over_)++;
    search_->learn(trace);
  }

  [[nodiscard]] Account account() const override {
    Account account = search_->account();
    account.figures["resumed_runs"] = resumed_;
    if (resumed_ == 0 && started_over_ > 1)
      account.remarks.emplace_back("No run went on from a checkpoint: each ran its prefix again.");
    return account;
  }

  [[nodiscard]] std::optional<double> share_explored() const override { return search_->share_explored(); }
  [[nodiscard]] std::optional<Remainder> hand_over(std::size_t parts) override {
    return search_->hand_over(parts);
  }
  void take_over(std::string_view unit) override { search_->take_over(unit); }

 private:
  std::uint32_t budget_;
  std::unique_ptr<Strategy> search_;
  Test test_;
  std::uint64_t resumed_ = 0;
  std::uint64_t started_over_ = 0;
};

}  // namespace

std::unique_ptr<Strategy> make_egt(SearchContext& context) { return std::make_unique<Egt>(context); }

}  // namespace heddle
