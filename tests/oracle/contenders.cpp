#include "contenders.hpp"

#include "relay.hpp"
#include "search/table.hpp"

namespace oracle {
namespace {

using heddle::search::Order;
using heddle::search::SearchOptions;

MakeStrategy make(std::string_view name) { return heddle::search::strategy_named(name).make; }

/// Only then do atomic sections commute.
SearchOptions ignoring_races() {
  SearchOptions options;
  options.semantics.kinds.remove(heddle::FindingKind::data_race);
  return options;
}

std::vector<Contender> by_conflict_order() {
  return {
      {.name = "dpor", .make = make("dpor"), .is_optimal = true},
      {.name = "flip", .make = make("flip")},
      {"dpor --ignore data-race", make("dpor"), ignoring_races(), true, 1},
      {"flip --ignore data-race", make("flip"), ignoring_races(), false, 2},
      {"egt", make("egt"), {}, true, 4},
      {"dpor --order random", make("dpor"), {.order = Order::random}, true, 8},
      {"flip --order bfs", make("flip"), {.order = Order::bfs}, false, 8},
      {"flip --order random", make("flip"), {.order = Order::random}, false, 8},
      {"flip --order coverage", make("flip"), {.order = Order::coverage}, false, 32},
      {"dpor --preemptions 0", make("dpor"), {.preemptions = 0}, false, 8},
      {"dpor --preemptions 1", make("dpor"), {.preemptions = 1}, false, 8},
      {"dpor --preemptions 2", make("dpor"), {.preemptions = 2}, false, 16},
      {"dpor in units", in_relay(make("dpor")), {}, true, 8},
      {"flip in units", in_relay(make("flip")), {}, false, 32},
  };
}

std::vector<Contender> for_both_models(Model model) {
  constexpr Equivalence reads_from = Equivalence::reads_from;
  std::vector<Contender> contenders = {
      {"graph", make("graph"), {}, true, 1, false, true, reads_from},
      {"graph --without symmetry", make("graph"), {.symmetry = false}, true, 2, false, true, reads_from},
      {"graph --ignore data-race", make("graph"), ignoring_races(), true, 2, false, true, reads_from},
      {"graph --order random", make("graph"), {.order = Order::random}, true, 8, false, true, reads_from},
      {"graph in units", in_relay(make("graph")), {}, true, 8, false, true, reads_from},
      {"auto", make("auto"), {}, false, 8, true},
      {"auto in units", in_relay(make("auto")), {}, false, 32, true},
  };
  if (model == Model::c11) contenders.push_back({"sample", make("sample"), {}, false, 4, true, false});
  for (Contender& contender : contenders) {
    contender.options.memory_model = model == Model::c11 ? heddle::MemoryModel::c11 : heddle::MemoryModel::sc;
    if (model == Model::sc) contender.name += " --memory-model sc";
  }
  return contenders;
}

}  // namespace

std::vector<Contender> all_contenders(Model model) {
  std::vector<Contender> contenders;
  if (model == Model::sc) contenders = by_conflict_order();
  for (const Contender& contender : for_both_models(model)) contenders.push_back(contender);
  return contenders;
}

Contender graph_contender(Model model) { return for_both_models(model).front(); }

Model model_of(const Contender& contender) {
  return contender.options.memory_model == heddle::MemoryModel::c11 ? Model::c11 : Model::sc;
}

bool seeks_races(const Contender& contender) {
  return contender.options.semantics.kinds.has(heddle::FindingKind::data_race);
}

}  // namespace oracle
