#include "commands/options.hpp"

namespace heddle::commands {

bool knows_weak_memory(std::string_view strategy) {
  return strategy.empty() || strategy == "auto" || strategy == "graph" || strategy == "sample";
}

void take_saved_options(CheckOptions& options, const workers::SearchConfiguration& saved) {
  const auto take = [&](const char* name, auto member) {
    if (!options.given.contains(name)) options.search.*member = saved.options.*member;
  };
  using search::SearchOptions;
  if (options.strategy.empty()) options.strategy = saved.strategy;
  take("--memory-model", &SearchOptions::memory_model);
  take("--order", &SearchOptions::order);
  take("--without", &SearchOptions::interference);
  take("--without", &SearchOptions::symmetry);
  take("--seed", &SearchOptions::seed);
  take("--max-steps", &SearchOptions::limits);
  take("--depth", &SearchOptions::depth);
  take("--preemptions", &SearchOptions::preemptions);
  take("--interferences", &SearchOptions::interferences);
  const auto take_semantics = [&](const char* name, auto member) {
    if (!options.given.contains(name)) options.search.semantics.*member = saved.options.semantics.*member;
  };
  take_semantics("--spurious", &Semantics::spurious);
  take_semantics("--sleeps", &Semantics::sleeps);
  take_semantics("--faults", &Semantics::faults);
  take_semantics("--fault", &Semantics::fault_kinds);
}

void choose_memory_model(CheckOptions& options, const project::Program& program) {
  if (options.given.contains("--memory-model")) return;
  const bool can_be_weak = knows_weak_memory(options.strategy) && !options.search.preemptions;
  options.search.memory_model = can_be_weak ? program.memory_model : MemoryModel::sc;
}

void choose_sleeps(CheckOptions& options, bool has_framework) {
  if (!options.given.contains("--sleeps") && has_framework) options.search.semantics.sleeps = Sleeps::order;
}

}  // namespace heddle::commands
