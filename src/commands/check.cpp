#include "commands/check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "commands/accepted.hpp"
#include "commands/check_report.hpp"
#include "commands/forecasts.hpp"
#include "commands/results.hpp"
#include "commands/suite.hpp"
#include "findings/rerun.hpp"
#include "project/entry.hpp"
#include "project/suite.hpp"
#include "project/targets.hpp"
#include "project/warnings.hpp"
#include "runner/file_options.hpp"
#include "support/check.hpp"
#include "support/file_names.hpp"
#include "support/files.hpp"
#include "workers/cluster.hpp"
#include "workers/resume.hpp"
#include "workers/suite_search.hpp"

namespace heddle::commands {
namespace {

namespace fs = std::filesystem;
using findings::ProgramUnderTest;
using findings::Witness;
using workers::CheckState;
using workers::SearchState;

constexpr Seconds time_to_choose_tests{2};
constexpr Seconds time_to_write_tests{10};
constexpr Seconds shortest_save_interval{0.1};
/// The search goes on for this many times as long as a save took, before it is saved again.
constexpr int search_time_per_save_time = 50;

std::set<fs::path> witness_files(const std::vector<std::string>& paths) {
  std::set<fs::path> files;
  for (const std::string& path : paths) {
    if (!fs::is_directory(path)) {
      files.insert(path);
      continue;
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(path))
      if (lower_case_suffix(entry) == ".json" && !is_macos_side_file(entry)) files.insert(entry.path());
  }
  return files;
}

std::vector<Witness> read_witnesses(const std::set<fs::path>& files) {
  std::vector<Witness> witnesses;
  witnesses.reserve(files.size());
  for (const fs::path& file : files) witnesses.push_back(findings::read_witness(file));
  return witnesses;
}

search::SearchOptions search_options(const CheckOptions& options, FindingKinds kinds, const ProgramMap& map,
                                     std::vector<std::string>& notes) {
  search::SearchOptions search = options.search;
  search.targets = project::resolve_targets(options.targets, map);
  search.warnings = project::read_warnings(options.warnings, map, notes);
  search.semantics.kinds = kinds;
  // An ignored failure must not hide what the other threads would have done.
  const auto is_fatal_and_ignored = [&](std::string_view name) {
    const FindingKind kind = *finding_kind_named(name);
    return is_fatal(kind) && FindingKinds{}.has(kind) && !kinds.has(kind);
  };
  search.semantics.keep_going = options.work.keep_going || accepts_fatal_failure(options) ||
                                std::ranges::any_of(finding_kind_names, is_fatal_and_ignored);
  return search;
}

bool defines_ndebug(const runner::Recipe& recipe) {
  return std::ranges::any_of(recipe.files, [&](const std::string& file) {
    bool is_defined = false;
    for (const std::string& option : runner::options_for(recipe, file))
      if (option == "-DNDEBUG" || option == "-UNDEBUG") is_defined = option == "-DNDEBUG";
    return is_defined;
  });
}

bool starts_at_junit_test(const ProgramMap& map) {
  return std::ranges::count(map.functions, "heddle.test-entry", &Function::symbol) != 0;
}

class Check {
 public:
  Check(const CheckOptions& options, const CheckObserver& observer)
      : options_(options),
        observer_(observer),
        program_(project::identify_program(options.program)),
        old_witnesses_(read_witnesses(witness_files(options.witnesses))),
        results_(options.output.folder) {}

  report::Report run() {
    protect_inputs();
    // What an earlier check left stays until nothing more can be wrong with this one's input.
    if (program_.needs_building()) program_.launch.executable = results_.build(program_.recipe);
    std::optional<CheckState> saved;
    if (options_.resume) saved = load_state(options_.output.folder);
    if (saved) take_saved_acceptance(options_, saved->configuration);
    program_.launch.suppressions = options_.program.launch.suppressions;
    if (saved && !options_.given.contains("--length"))
      program_.launch.max_input_length = saved->configuration.launch.max_input_length;
    if (saved && !options_.given.contains("--date"))
      program_.launch.start_time = saved->configuration.launch.start_time;
    ProgramUnderTest whole_program(launch_for(without_test()));
    const ProgramMap& map = whole_program.map();
    project::require_entry(program_.recipe.entry, map);
    if (saved) {
      take_saved_options(options_, saved->configuration);
    } else {
      choose_memory_model(options_, program_);
      choose_sleeps(options_, project::has_tests(program_, map) || starts_at_junit_test(map));
    }
    state_ = first_state(map);
    if (saved) resume(std::move(*saved), map);
    if (!options_.work.cluster.empty()) cluster_.emplace(options_.work.cluster);
    results_.keep_program(program_.launch.executable);
    results_.start(state_, saved.has_value());

    catch_interrupts();
    report::Report report = search_all(whole_program);
    report.command = options_.output.command;
    report.require_verified = options_.output.require_verified;
    results_.store_report(report);
    return report;
  }

 private:
  void protect_inputs() {
    for (const std::string& input : options_.program.inputs) results_.protect(input);
    for (const auto* files : {&options_.warnings, &options_.suppression_files, &options_.baseline_files})
      for (const std::string& file : *files) results_.protect(file);
    for (const fs::path& file : witness_files(options_.witnesses)) results_.protect(file);
  }

  CheckState first_state(const ProgramMap& map) {
    CheckState state{
        .subject = options_.program.inputs.front(),
        .origin = {.recipe = program_.recipe,
                   .hash = hash_of_file(program_.launch.executable).value_or(""),
                   .sources = project::hash_sources(program_.recipe, map)},
        .installation = workers::this_installation(),
        .keep_going = options_.work.keep_going,
        .shard = options_.work.shard,
        .assumptions = project::standing_assumptions(options_.program, options_.search.semantics),
        .map = options_.work.shard ? map.encode() : ""};
    for (const Assumption& assumption : program_.assumptions)
      if (std::ranges::count(state.assumptions, assumption) == 0) state.assumptions.push_back(assumption);
    if (defines_ndebug(program_.recipe))
      state.notes.emplace_back("NDEBUG has removed the program's assertions");

    std::vector<std::string> notes;
    state.configuration = {.launch = program_.launch,
                           .strategy = options_.strategy.empty()
                                           ? std::string(search::strategies().front().name)
                                           : options_.strategy,
                           .options = search_options(options_, program_.kinds, map, notes),
                           .baseline = options_.baseline};
    state.configuration.launch.executable.clear();
    workers::add_distinct(state.notes, notes);

    std::vector<project::TestCase> tests = project::list_tests(program_, map, options_.program, state.notes);
    if (tests.empty()) tests.push_back(without_test());
    for (const project::TestCase& test : tests) {
      SearchState search{.test = test.name, .launch = launch_for(test)};
      search.units.front().threads = search.launch.threads;
      state.searches.push_back(std::move(search));
    }
    return state;
  }

  [[nodiscard]] project::TestCase without_test() const { return {"", program_.launch.arguments}; }

  void resume(CheckState saved, const ProgramMap& map) {
    const auto refuse = [&](const char* what) {
      throw UserError(
          fmt::format("cannot resume the search in {}: {} changed. Leave out --resume to start over",
                      options_.output.folder.string(), what));
    };
    if (!is_same_program(saved, state_)) refuse("the program has");
    if (!have_same_options(saved, state_) || saved.shard != state_.shard) refuse("the options have");
    state_ = resumed(std::move(saved), std::move(state_), map);
    for (const SearchState& search : state_.searches)
      for (const findings::ConfirmedFinding& each : search.findings) observer_.on_finding(each.finding);
    old_witnesses_.clear();
  }

  /// An old witness's threads are named first, so that its schedule keeps its meaning.
  runner::Launch launch_for(const project::TestCase& test) {
    runner::Launch launch = program_.launch;
    launch.arguments = test.arguments;
    for (Witness& witness : old_witnesses_) {
      if (witness.test_name != test.name) continue;
      findings::rename_threads(witness.test, witness.launch.threads, launch.threads);
      witness.launch.threads = launch.threads;
    }
    return launch;
  }

  report::Report search_all(ProgramUnderTest& whole_program) {
    double earlier_seconds = 0;
    for (const SearchState& search : state_.searches) earlier_seconds += search.seconds;
    workers::CoverageLog coverage(whole_program.map(), state_.coverage, earlier_seconds);
    std::vector<std::string> generated_tests;
    const auto on_end = [&](ProgramUnderTest* program, const SearchState& search) {
      if (program != nullptr) {
        generate_tests(*program, search, coverage.map(), generated_tests);
      } else {
        store_tests(search, search.covering_runs, generated_tests);
      }
    };
    const Clock::time_point start = Clock::now();
    const std::vector<workers::Statistics> statistics = workers::search_suite(
        state_, {whole_program, options_.work, options_.budget, cluster_ ? &*cluster_ : nullptr, coverage},
        {.on_finding = std::bind_front(&Check::take_finding, this),
         .on_progress = observer_.on_progress,
         .on_safe_point = std::bind_front(&Check::save, this),
         .on_start = std::bind_front(&Check::retry_witnesses, this),
         .on_end = on_end});
    const Seconds time_taken = Clock::now() - start;
    const Forecasts forecasts = make_forecasts(state_, whole_program, options_, coverage,
                                               std::bind_front(&Check::take_finding, this));
    results_.store_state(state_);
    for (SearchState& search : state_.searches) results_.store_unconfirmed(search);

    // The report also counts the runs that the saved state leaves to be made again.
    for (std::size_t i = 0; i < statistics.size(); i++) state_.searches[i].statistics = statistics[i];
    report::Report report = report_of(state_, whole_program.map());
    add_forecasts(report, state_, forecasts);
    report.generated_tests = std::move(generated_tests);
    // The times of tests overlap when workers take different ones.
    report.search_seconds = std::min(report.search_seconds, earlier_seconds + time_taken.count());
    return report;
  }

  void take_finding(findings::ConfirmedFinding& confirmed) {
    results_.store_finding(confirmed);
    observer_.on_finding(confirmed.finding);
  }

  void retry_witnesses(workers::Search& search, const SearchState& state) const {
    for (const Witness& witness : old_witnesses_)
      if (witness.test_name == state.test) search.retry(witness.test);
  }

  void save(bool is_urgent) {
    const Clock::time_point start = Clock::now();
    if (start < next_save_ && !is_urgent) return;
    results_.store_state(state_);
    const Seconds time_taken = Clock::now() - start;
    next_save_ = after(std::max(shortest_save_interval, search_time_per_save_time * time_taken));
  }

  void generate_tests(ProgramUnderTest& program, const SearchState& search, const report::CoverageMap& map,
                      std::vector<std::string>& names) {
    program.deadline().set(after(time_to_choose_tests));
    const std::vector<findings::RecordedRun> suite = minimal_suite(search.covering_runs, map, program);
    program.deadline().set(after(time_to_write_tests));
    if (const std::optional<TestSource> source = suite_as_source(suite, state_.origin.recipe, program)) {
      names.push_back(results_.store_test_source(source->suffix, source->text));
      return;
    }
    store_tests(search, suite, names);
  }

  void store_tests(const SearchState& search, const std::vector<findings::RecordedRun>& runs,
                   std::vector<std::string>& names) {
    for (const findings::RecordedRun& run : runs)
      names.push_back(results_.store_test(search.witness_of(run)));
  }

  CheckOptions options_;
  const CheckObserver& observer_;
  project::Program program_;
  std::vector<Witness> old_witnesses_;
  Results results_;
  CheckState state_;
  std::optional<workers::Cluster> cluster_;
  Clock::time_point next_save_ = after(shortest_save_interval);
};

}  // namespace

report::Report check(const CheckOptions& options, const CheckObserver& observer) {
  return Check(with_accepted_findings(options), observer).run();
}

}  // namespace heddle::commands
