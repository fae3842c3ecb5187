#include "commands/merge.hpp"

#include <fmt/core.h>

#include <set>
#include <span>

#include "commands/check_report.hpp"
#include "commands/results.hpp"
#include "support/check.hpp"
#include "workers/resume.hpp"

namespace heddle::commands {
namespace {

namespace fs = std::filesystem;
using workers::CheckState;

CheckState load_shard(const std::string& folder, const fs::path& out) {
  std::optional<CheckState> state = load_state(folder);
  if (!state || !state->shard) throw UserError(folder + " is not the output folder of a check with --shard");
  std::error_code ignored;
  if (fs::equivalent(folder, out, ignored)) throw UserError(folder + " holds a shard; choose another --out");
  return std::move(*state);
}

void add_shard(CheckState& total, CheckState shard) {
  for (std::size_t i = 0; i < total.searches.size(); i++)
    total.searches[i].add_shard(std::move(shard.searches.at(i)));
  for (std::size_t id = 0; id < total.coverage.blocks.size(); id++)
    if (shard.coverage.blocks.at(id)) total.coverage.blocks[id] = true;
}

CheckState add_up(const MergeOptions& options) {
  const std::string& first = options.folders.at(0);
  CheckState total = load_shard(first, options.output.folder);
  const unsigned count = total.shard->count;
  std::set<unsigned> present = {total.shard->number};
  for (const std::string& folder : std::span(options.folders).subspan(1)) {
    CheckState shard = load_shard(folder, options.output.folder);
    const unsigned number = shard.shard->number;
    if (shard.origin.hash != total.origin.hash) {
      const bool has_other_heddle = shard.installation != total.installation;
      throw UserError(
          fmt::format("{} and {} are of different programs{}", first, folder,
                      has_other_heddle ? "; if only heddle differs, --resume each with one heddle" : ""));
    }
    if (!have_same_options(shard, total) || shard.shard->count != count)
      throw UserError(fmt::format("{} and {} were searched with different options", first, folder));
    if (present.contains(number))
      throw UserError(fmt::format("shard {} is there twice, the second time in {}", number, folder));
    present.insert(number);
    add_shard(total, std::move(shard));
  }
  total.shard.reset();
  for (unsigned number = 1; number <= count; number++)
    if (!present.contains(number)) total.missing_shards.push_back({number, count});
  // Each shard had a clock of its own.
  total.coverage.history.clear();
  return total;
}

/// The `OMP_` variables that a shard's witnesses and tests record. A shard's state does not have them.
std::optional<std::vector<std::string>> environment_of(const fs::path& shard) {
  for (const char* subfolder : {"witnesses", "tests"}) {
    std::error_code ignored;
    for (const fs::directory_entry& file : fs::directory_iterator(shard / subfolder, ignored)) {
      if (file.path().extension() != ".json" || !file.is_regular_file(ignored)) continue;
      try {
        return findings::read_witness(file.path()).environment;
      } catch (const UserError&) {
        // The user may keep other files there.
        continue;
      }
    }
  }
  return std::nullopt;
}

/// Does nothing unless the shards agree.
void take_environment(const MergeOptions& options, Results& results) {
  std::set<std::vector<std::string>> environments;
  for (const std::string& folder : options.folders)
    if (auto environment = environment_of(folder)) environments.insert(std::move(*environment));
  if (environments.size() == 1) results.set_environment(*environments.begin());
}

}  // namespace

report::Report merge(const MergeOptions& options) {
  CheckState total = add_up(options);
  ProgramMap program;
  program.add_module(total.map);

  Results results(options.output.folder);
  results.copy_program(options.folders.front(), total.origin);
  take_environment(options, results);
  results.start(total, false);
  std::vector<std::string> tests;
  for (workers::SearchState& search : total.searches) {
    for (findings::ConfirmedFinding& finding : search.findings) results.store_finding(finding);
    results.store_unconfirmed(search);
    for (const findings::RecordedRun& run : search.covering_runs)
      tests.push_back(results.store_test(search.witness_of(run)));
  }
  report::Report report = report_of(total, program);
  report.generated_tests = std::move(tests);
  report.command = options.output.command;
  report.require_verified = options.output.require_verified;
  results.store_report(report);
  return report;
}

}  // namespace heddle::commands
