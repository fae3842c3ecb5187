#include "commands/check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "workers/codec.hpp"
#include "project/entry.hpp"
#include "support/files.hpp"
#include "project/google_test.hpp"
#include "project/program.hpp"
#include "findings/rerun.hpp"
#include "commands/results.hpp"
#include "commands/suite.hpp"
#include "project/targets.hpp"
#include "project/warnings.hpp"
#include "workers/cluster.hpp"
#include "report/text.hpp"
#include "runner/java/java.hpp"
#include "support/check.hpp"

namespace heddle::commands {
namespace {

namespace fs = std::filesystem;

constexpr Seconds suite_time{2};
constexpr Seconds save_interval{0.1};

std::vector<Witness> read_witnesses(const std::vector<std::string>& paths) {
  std::set<fs::path> files;
  for (const std::string& path : paths) {
    if (!fs::is_directory(path)) {
      files.insert(path);
      continue;
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(path))
      if (entry.path().extension() == ".json") files.insert(entry.path());
  }
  std::vector<Witness> witnesses;
  witnesses.reserve(files.size());
  for (const fs::path& file : files) witnesses.push_back(read_witness(file));
  return witnesses;
}

std::vector<std::string> standing_assumptions(const CheckOptions& options) {
  const unsigned spurious = options.search.settings.spurious;
  std::vector<std::string> assumptions = {
      "sequential consistency",
      spurious == 0 ? "no spurious wake-ups"
                    : "at most " + counted(spurious, "spurious wake-up") + " in a run",
      is_java_input(options.inputs.front()) ? "memory never runs out, and no object is collected"
                                            : "malloc succeeds and reuses no address"};
  const bool checks_reads = std::ranges::count(options.checked, FindingKind::uninitialized_read) != 0;
  if (!checks_reads && !is_java_input(options.inputs.front()))
    assumptions.emplace_back("uninitialised memory holds one fixed pattern");
  for (const FindingKind kind : options.ignored)
    assumptions.push_back(fmt::format("{} is ignored", name_of(kind)));
  for (const InputStream& stream : options.launch.streams) {
    const std::string bytes = counted(stream.size, "byte");
    switch (stream.kind) {
      case InputStream::Kind::standard_input: assumptions.push_back("standard input has " + bytes); break;
      case InputStream::Kind::argument: assumptions.push_back("an argument has at most " + bytes); break;
      case InputStream::Kind::file: assumptions.push_back(stream.path + " has " + bytes); break;
      case InputStream::Kind::fuzzer_data:
        assumptions.push_back("the fuzzer's data has at most " + bytes);
        break;
    }
  }
  return assumptions;
}

SearchOptions search_options(const CheckOptions& options, FindingKinds kinds, const ProgramMap& program) {
  SearchOptions search = options.search;
  search.targets = resolve_targets(options.targets, program);
  search.settings.kinds = kinds;
  // An ignored failure must not hide what the other threads would have done.
  const auto is_ignored = [&](std::string_view name) {
    const FindingKind kind = *finding_kind_named(name);
    return is_fatal(kind) && FindingKinds{}.has(kind) && !kinds.has(kind);
  };
  search.settings.keep_going = options.keep_going || std::ranges::any_of(finding_kind_names, is_ignored);
  return search;
}

class Check {
 public:
  Check(const CheckOptions& options, const CheckObserver& observer)
      : options_(options),
        observer_(observer),
        program_(identify_program(options)),
        old_witnesses_(read_witnesses(options.witnesses)),
        results_(options.out) {}

  Report run() {
    // What an earlier check left stays until nothing more can be wrong with this one's input.
    if (program_.needs_building()) program_.launch.executable = results_.build(program_.origin.recipe);
    Subject first(launch_for(""));
    const ProgramMap& map = first.program();
    require_entry(program_.origin.recipe.entry, map);
    record_versions(program_, map);
    assignment_ = {
        .strategy = options_.strategy.empty() ? std::string(strategies().front().name) : options_.strategy,
        .options = search_options(options_, program_.kinds, map)};
    std::vector<std::string> notes;
    assignment_.options.warnings = read_warnings(options_.warnings, map, notes);
    state_ = first_state(map);
    add_distinct(state_.notes, notes);
    const bool resumed = options_.resume && resume();
    if (!options_.cluster.empty()) cluster_.emplace(options_.cluster);
    results_.start(state_, resumed);

    catch_interrupts();
    Report report = search_all(first);
    report.require_verified = options_.require_verified;
    results_.store_report(report);
    return report;
  }

 private:
  State first_state(const ProgramMap& map) {
    State state{.subject = options_.inputs.front(),
                .strategy = assignment_.strategy,
                .origin = program_.origin,
                .shard = options_.shard,
                .assumptions = standing_assumptions(options_),
                .map = options_.shard ? map.encode() : ""};
    add_distinct(state.assumptions, program_.assumptions);
    if (std::ranges::count(options_.recipe.options, "-DNDEBUG") != 0)
      state.notes.emplace_back("NDEBUG has removed the program's assertions");

    const bool has_tests = uses_google_test(map) && options_.recipe.entry.empty();
    if (!has_tests && !options_.gtest_filter.empty())
      throw UserError("--gtest_filter needs a program with GoogleTest tests");
    Assignment shaping = assignment_;
    shaping.launch = program_.launch;
    shaping.launch.executable.clear();
    std::string shape = encode(shaping) + (options_.keep_going ? "+" : "-");
    std::vector<std::string> tests =
        has_tests ? list_tests(program_.launch, options_.gtest_filter) : java_tests(map);
    if (tests.empty()) tests.emplace_back();
    for (const std::string& test : tests) {
      state.ledgers.push_back({.test = test, .launch = launch_for(test)});
      state.ledgers.back().units.front().threads = state.ledgers.back().launch.threads;
      shape += test + "\n";
    }
    state.options = digest_of(shape);
    return state;
  }

  bool resume() {
    std::optional<State> saved = load_state(options_.out);
    if (!saved) return false;
    const auto refuse = [&](const char* what) {
      throw UserError(
          fmt::format("cannot resume the search in {}: {} changed. Leave out --resume to start over",
                      options_.out.string(), what));
    };
    if (saved->origin.hash != state_.origin.hash) refuse("the program has");
    if (saved->options != state_.options || saved->shard != state_.shard) refuse("the options have");
    state_ = std::move(*saved);
    for (Ledger& ledger : state_.ledgers) {
      ledger.launch.executable = program_.launch.executable;
      for (const Confirmed& each : ledger.findings) observer_.on_finding(each.finding);
    }
    old_witnesses_.clear();
    return true;
  }

  /// An old witness's threads are named first, so that its schedule keeps its meaning.
  Launch launch_for(const std::string& test) {
    Launch launch = test.empty() ? program_.launch : launch_for_test(program_.launch, test);
    for (Witness& witness : old_witnesses_) {
      if (witness.test_name != test) continue;
      rename_threads(witness.test, witness.launch.threads, launch.threads);
      witness.launch.threads = launch.threads;
    }
    return launch;
  }

  Report search_all(Subject& first) {
    double earlier_seconds = 0;
    for (const Ledger& ledger : state_.ledgers) earlier_seconds += ledger.seconds;
    CoverageLog coverage(first.program(), state_.coverage, earlier_seconds);
    std::vector<Tally> tallies;
    std::vector<std::string> tests;
    SearchBudget rest{options_.time, options_.max_runs};
    for (Ledger& ledger : state_.ledgers) {
      if (interrupted()) break;
      std::optional<Subject> own;
      Subject& subject = ledger.test.empty() ? first : own.emplace(ledger.launch);
      // Each GoogleTest test gets an equal share of what the tests before it have left.
      const std::size_t sharers = state_.ledgers.size() - tallies.size();
      const Clock::time_point start = Clock::now();
      tallies.push_back(search(subject, ledger, coverage,
                               {std::max(rest.time, options_.time / 10) / sharers, rest.max_runs / sharers}));
      rest.time -= Clock::now() - start;
      rest.max_runs -= std::min(rest.max_runs, tallies.back().runs());
      generate_tests(subject, ledger, coverage.map(), tests);
    }
    results_.store_state(state_);

    for (std::size_t i = 0; i < tallies.size(); i++) state_.ledgers[i].tally = tallies[i];
    Report report = report_of(state_, first.program());
    report.generated_tests = std::move(tests);
    return report;
  }

  Tally search(Subject& subject, Ledger& ledger, CoverageLog& coverage, SearchBudget budget) {
    const auto on_finding = [&](Confirmed& confirmed) {
      results_.store_finding(confirmed);
      observer_.on_finding(confirmed.finding);
    };
    const auto on_progress = [&](const Progress& progress) { observer_.on_progress(progress, ledger.test); };
    assignment_.launch = ledger.launch;
    Search search(subject, assignment_, options_, budget, ledger, coverage,
                  {on_finding, on_progress, [this](bool is_urgent) { save(is_urgent); }});
    for (const Witness& witness : old_witnesses_)
      if (witness.test_name == ledger.test) search.revisit(witness.test);
    search.run(cluster_ ? &*cluster_ : nullptr);
    return search.whole_tally();
  }

  /// Saving takes a fiftieth of the time at most.
  void save(bool is_urgent) {
    const Clock::time_point start = Clock::now();
    if (start < next_save_ && !is_urgent) return;
    results_.store_state(state_);
    next_save_ = after(std::max<Seconds>(save_interval, 50 * (Clock::now() - start)));
  }

  void generate_tests(Subject& subject, Ledger& ledger, const CoverageMap& map,
                      std::vector<std::string>& names) {
    subject.deadline().set(after(suite_time));
    const std::vector<NamedTest> suite = minimal_suite(ledger.examples, map, subject);
    subject.deadline().set(after(5 * suite_time));
    if (const std::optional<TestSource> source = suite_as_source(suite, state_.origin.recipe, subject))
      names.push_back(results_.store_test_source(source->suffix, source->text));
    else
      for (const NamedTest& test : suite) names.push_back(results_.store_test(ledger.witness_of(test)));
  }

  const CheckOptions& options_;
  const CheckObserver& observer_;
  Program program_;
  std::vector<Witness> old_witnesses_;
  Results results_;
  Assignment assignment_;
  State state_;
  std::optional<Cluster> cluster_;
  Clock::time_point next_save_ = after(save_interval);
};

}  // namespace

Report check(const CheckOptions& options, const CheckObserver& observer) {
  return Check(options, observer).run();
}

}  // namespace heddle::commands
