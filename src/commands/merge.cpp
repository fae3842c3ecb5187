#include "commands/merge.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "commands/results.hpp"
#include "support/check.hpp"

namespace heddle::commands {
namespace {

namespace fs = std::filesystem;

State load_shard(const std::string& folder, const fs::path& out) {
  std::optional<State> state = load_state(folder);
  if (!state || !state->shard) throw UserError(folder + " is not the output folder of a check with --shard");
  std::error_code ignored;
  if (fs::equivalent(folder, out, ignored)) throw UserError(folder + " holds a shard; choose another --out");
  return std::move(*state);
}

void add_shard(State& total, const State& shard) {
  for (std::size_t i = 0; i < total.ledgers.size(); i++) {
    Ledger& ledger = total.ledgers[i];
    const Ledger& part = shard.ledgers.at(i);
    ledger.add(part);
    if (part.split != ledger.split)
      ledger.caveats.add(Caveat::Kind::reason, "the shards did not divide the search in the same way");
  }
  for (std::size_t id = 0; id < total.coverage.blocks.size(); id++)
    total.coverage.blocks[id] = total.coverage.blocks[id] || shard.coverage.blocks.at(id);
}

}  // namespace

Report merge(const MergeOptions& options) {
  const std::string& first = options.folders.at(0);
  State total = load_shard(first, options.out);
  const unsigned count = total.shard->count;
  std::set<unsigned> present = {total.shard->number};
  for (const std::string& folder : std::span(options.folders).subspan(1)) {
    const State shard = load_shard(folder, options.out);
    if (shard.origin.hash != total.origin.hash)
      throw UserError(fmt::format("{} and {} are of different programs", first, folder));
    if (shard.options != total.options || shard.shard->count != count)
      throw UserError(fmt::format("{} and {} were searched with different options", first, folder));
    if (!present.insert(shard.shard->number).second)
      throw UserError(
          fmt::format("shard {} is there twice, the second time in {}", shard.shard->number, folder));
    add_shard(total, shard);
  }
  total.shard.reset();
  total.coverage.history.clear();
  ProgramMap program;
  program.add_module(total.map);

  Results results(options.out);
  results.copy_program(first, total.origin);
  results.start(total, false);
  std::vector<std::string> tests;
  for (Ledger& ledger : total.ledgers) {
    for (unsigned number = 1; number <= count; number++)
      if (!present.contains(number))
        ledger.caveats.add(Caveat::Kind::reason, fmt::format("shard {} of {} is missing", number, count));
    for (Confirmed& finding : ledger.findings) results.store_finding(finding);
    for (const NamedTest& example : ledger.examples)
      tests.push_back(results.store_test(ledger.witness_of(example)));
  }
  Report report = report_of(total, program);
  report.generated_tests = std::move(tests);
  report.require_verified = options.require_verified;
  results.store_report(report);
  return report;
}

}  // namespace heddle::commands
