// The oracle is worth something only if it catches a faulty strategy.
#include <gtest/gtest.h>

#include "generator.hpp"
#include "judge.hpp"
#include "search/table.hpp"

namespace oracle {
namespace {

using heddle::Event;
using heddle::EventKind;
using heddle::MemoryOrder;
using heddle::Trace;
using heddle::search::SearchContext;

std::size_t size_of(const Program& program) {
  std::size_t size = 0;
  for (const Block& thread : program.threads) for_each_statement(thread, [&](const Statement&) { size++; });
  return size;
}

/// Breaks a strategy by altering what it is told of each run. It has a context of its own, so that it watches
/// only what it has been told of.
class Misled final : public heddle::search::Strategy {
 public:
  using Lie = void (*)(Trace&, std::span<Event>);

  Misled(const MakeStrategy& make, SearchContext context, Lie lie)
      : context_(std::move(context)), inner_(make(context_)), lie_(lie) {}

  const heddle::Test* propose() override { return inner_->propose(); }
  [[nodiscard]] heddle::search::Summary summary() const override { return inner_->summary(); }
  void learn(const Trace& trace) override {
    std::vector<Event> events(trace.events.begin(), trace.events.end());
    Trace told = trace;
    told.events = events;
    lie_(told, events);
    context_.watched.add(told);
    inner_->learn(told);
  }

 private:
  SearchContext context_;
  std::unique_ptr<Strategy> inner_;
  Lie lie_;
};

Contender by_name(std::string_view name) {
  return {.name = "broken", .make = heddle::search::strategy_named(name).make};
}

/// It judges only lines and findings, so that the fault is one that a user would suffer from.
Judge judge_of_broken(Contender contender, Misled::Lie lie) {
  contender.make = [make = contender.make, lie](SearchContext& context) {
    return std::make_unique<Misled>(make, context, lie);
  };
  contender.is_optimal = false;
  return Judge({contender});
}

std::optional<Disagreement> first_disagreement(Judge& judge, std::uint32_t allowed,
                                               std::uint32_t required = 0) {
  constexpr std::size_t batch_size = 40;
  for (std::uint64_t seed = 1; seed <= 600; seed += batch_size) {
    std::vector<Program> programs;
    while (programs.size() < batch_size)
      programs.push_back(generate(seed + programs.size(), allowed, required));
    for (const Disagreement& found : judge.examine(programs)) return found;
  }
  return std::nullopt;
}

TEST(PlantedFault, CatchesAStrategyThatForgetsBlockedThreads) {
  Judge judge = judge_of_broken(by_name("dpor"), [](Trace& trace, std::span<Event>) { trace.pending = {}; });
  const auto found = first_disagreement(judge, semaphores);
  ASSERT_TRUE(found);
  EXPECT_TRUE(found->what.starts_with("missed")) << found->what;
}

TEST(PlantedFault, CatchesAStrategyThatFlipsBranchesOnlyInMain) {
  Judge judge = judge_of_broken(by_name("flip"), [](Trace&, std::span<Event> events) {
    for (Event& event : events) {
      if (event.kind == EventKind::branch && event.thread != heddle::ThreadId::main)
        event.kind = EventKind::visit;
    }
  });
  const auto found = first_disagreement(judge, inputs);
  ASSERT_TRUE(found);
  EXPECT_TRUE(found->what.starts_with("missed")) << found->what;
}

TEST(PlantedFault, CatchesAndShrinksForAStrategyThatLetsUpdatesCommute) {
  Judge judge = judge_of_broken(by_name("dpor"), [](Trace&, std::span<Event> events) {
    for (Event& event : events)
      if (event.kind == EventKind::update && !event.has(Event::attempt)) event.access = heddle::Access::read;
  });
  const auto found = first_disagreement(judge, updates);
  ASSERT_TRUE(found);
  const Disagreement small = judge.shrink(*found);
  EXPECT_LT(size_of(small.program), size_of(found->program));
  EXPECT_LE(size_of(small.program), 8U) << small.to_file();
}

/// What `graph` does wrong on litmus tests, when it is told this lie.
std::string fault_under_c11(Misled::Lie lie) {
  Judge judge = judge_of_broken(graph_contender(Model::c11), lie);
  return first_disagreement(judge, 0, litmus_shapes).value_or(Disagreement{}).what;
}

void replace_order(Event& step, MemoryOrder order, MemoryOrder replacement) {
  for (MemoryOrder* field : {&step.order, &step.success_order, &step.failure_order})
    if (*field == order) *field = replacement;
}

TEST(PlantedFault, CatchesCoherenceThatIgnoresWhatALoadAcquires) {
  const std::string what = fault_under_c11([](Trace&, std::span<Event> events) {
    for (Event& step : events)
      if (step.has(Event::on_cell)) replace_order(step, MemoryOrder::acquire, MemoryOrder::relaxed);
  });
  EXPECT_TRUE(what.starts_with("made up")) << what;
}

TEST(PlantedFault, CatchesCoherenceThatLetsEveryFenceSynchronise) {
  const std::string what = fault_under_c11([](Trace&, std::span<Event> events) {
    for (Event& step : events) {
      if (step.kind == EventKind::fence && step.order != MemoryOrder::seq_cst)
        step.order = MemoryOrder::acq_rel;
    }
  });
  EXPECT_TRUE(what.starts_with("missed")) << what;
}

TEST(PlantedFault, CatchesASeqCstAxiomThatLeavesOutFences) {
  const std::string what = fault_under_c11([](Trace&, std::span<Event> events) {
    for (Event& step : events)
      if (step.kind == EventKind::fence) replace_order(step, MemoryOrder::seq_cst, MemoryOrder::acq_rel);
  });
  EXPECT_TRUE(what.starts_with("made up")) << what;
}

TEST(PlantedFault, CatchesASeqCstAxiomThatTakesInReleaseStores) {
  const std::string what = fault_under_c11([](Trace&, std::span<Event> events) {
    for (Event& step : events)
      if (step.kind == EventKind::write) replace_order(step, MemoryOrder::release, MemoryOrder::seq_cst);
  });
  EXPECT_TRUE(what.starts_with("missed")) << what;
}

TEST(PlantedFault, CatchesSymmetryThatNeverTellsTwinsApart) {
  const Misled::Lie hides_requests = [](Trace& trace, std::span<Event>) { trace.racing = {}; };
  Contender contender = graph_contender(Model::sc);
  Judge judge = judge_of_broken(contender, hides_requests);
  const auto found = first_disagreement(judge, 0, twins);
  ASSERT_TRUE(found);
  EXPECT_TRUE(found->what.starts_with("missed")) << found->what;

  // The lie does that program no other harm.
  contender.options.symmetry = false;
  EXPECT_TRUE(judge_of_broken(contender, hides_requests).examine({&found->program, 1}).empty());
}

}  // namespace
}  // namespace oracle
