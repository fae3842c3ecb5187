#include "engine/check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/files.hpp"
#include "engine/google_test.hpp"
#include "engine/program.hpp"
#include "engine/results.hpp"
#include "report/text.hpp"
#include "trace/check.hpp"

namespace heddle {
namespace {

namespace fs = std::filesystem;

constexpr Seconds suite_time{2};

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
      "malloc succeeds and reuses no address"};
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

class Check {
 public:
  Check(const CheckOptions& options, const CheckObserver& observer)
      : options_(options),
        observer_(observer),
        strategy_(options.strategy.empty() ? strategies().front() : strategy_named(options.strategy)),
        program_(identify_program(options)),
        old_witnesses_(read_witnesses(options.witnesses)),
        results_(options.out) {
    report_ = {.subject = options.inputs.front(),
               .strategy = std::string(strategy_.name),
               .assumptions = standing_assumptions(options),
               .require_verified = options.require_verified};
    add_distinct(report_.assumptions, program_.assumptions);
  }

  Report run() {
    // What an earlier check left stays until nothing more can be wrong with this one's input.
    const fs::path built = program_.needs_building() ? results_.build(program_.origin.recipe) : fs::path();
    if (!built.empty()) program_.launch.executable = built;
    auto subject = std::make_unique<Subject>(launch_for(""), nullptr);
    coverage_ = subject->coverage();
    targets_ = resolve_targets(options_.targets, subject->program());
    const bool has_tests = uses_google_test(subject->program()) && program_.origin.recipe.entry.empty();
    if (!has_tests && !options_.gtest_filter.empty())
      throw UserError("--gtest_filter needs a program with GoogleTest tests");
    const std::vector<std::string> tests =
        has_tests ? list_tests(program_.launch, options_.gtest_filter) : std::vector<std::string>();
    record_versions(program_, subject->program());
    results_.start(program_.origin);

    catch_interrupts();
    if (has_tests) {
      subject.reset();
      search_each(tests);
    } else {
      search(*subject, "", options_.time, options_.max_runs);
    }
    report_.coverage = coverage_->summary();
    results_.finish(report_);
    return std::move(report_);
  }

 private:
  /// An old witness's threads are named first, so that its schedule keeps its meaning.
  [[nodiscard]] Launch launch_for(const std::string& test) {
    Launch launch = test.empty() ? program_.launch : launch_for_test(program_.launch, test);
    for (Witness& witness : old_witnesses_)
      if (witness.test_name == test) rename_threads(witness.test, witness.launch.threads, launch.threads);
    return launch;
  }

  [[nodiscard]] SearchPlan plan(Seconds time, std::uint64_t max_runs) const {
    SearchPlan plan{&strategy_, options_.search, time, max_runs, options_.keep_going};
    plan.options.targets = targets_;
    plan.options.settings.kinds = program_.kinds;
    // An ignored failure must not hide what the other threads would have done.
    const auto hides = [&](std::string_view name) {
      const FindingKind kind = *finding_kind_named(name);
      return is_fatal(kind) && FindingKinds{}.has(kind) && !program_.kinds.has(kind);
    };
    plan.options.settings.keep_going = options_.keep_going || std::ranges::any_of(finding_kind_names, hides);
    return plan;
  }

  /// Each test gets an equal share of what the tests before it have left.
  void search_each(const std::vector<std::string>& tests) {
    for (std::size_t i = 0; i < tests.size(); i++) {
      const std::size_t left = tests.size() - i;
      TestResult test{.name = tests[i], .reasons = {"the search was interrupted"}};
      if (!interrupted()) {
        Subject subject(launch_for(test.name), coverage_);
        const std::size_t findings_before = report_.findings.size();
        const Seconds time =
            std::max(options_.time - Seconds(report_.search_seconds), options_.time / 10) / left;
        const SearchResult result =
            search(subject, test.name, time, (options_.max_runs - report_.stat("runs")) / left);
        test = {test.name, Verdict::verified, result.reasons, result.stats.at("runs"), result.time.count()};
        if (report_.findings.size() > findings_before) test.verdict = Verdict::bug;
      }
      if (test.verdict != Verdict::bug && !test.reasons.empty()) test.verdict = Verdict::inconclusive;
      for (const std::string& reason : test.reasons) report_.reasons.push_back(test.name + ": " + reason);
      report_.tests.push_back(std::move(test));
    }
  }

  SearchResult search(Subject& subject, const std::string& test, Seconds time, std::uint64_t max_runs) {
    const auto on_finding = [&](Finding finding, Witness witness) {
      finding.test = witness.test_name = test;
      finding.witness = results_.store_finding(std::move(witness));
      observer_.on_finding(report_.findings.emplace_back(std::move(finding)));
    };
    Search search(subject, plan(time, max_runs), on_finding,
                  [&](const Progress& progress) { observer_.on_progress(progress, test); });
    for (const Witness& witness : old_witnesses_)
      if (witness.test_name == test) search.revisit(witness.test);
    SearchResult result = search.run();

    if (test.empty()) report_.reasons = result.reasons;
    add_distinct(report_.assumptions, result.assumptions);
    add_distinct(report_.notes, result.notes);
    for (const auto& [name, figure] : result.stats)
      report_.stats[name] =
          name == "k" ? std::max(report_.stats[name], figure) : report_.stats[name] + figure;
    report_.search_seconds += result.time.count();
    generate_tests(subject, test);
    return result;
  }

  void generate_tests(Subject& subject, const std::string& test_name) {
    subject.deadline().set_after(suite_time);
    for (Test& test : minimal_suite(subject.covering_tests(), coverage_->map(), subject.run_function(),
                                    subject.deadline()))
      report_.generated_tests.push_back(
          results_.store_test({.launch = subject.launch(), .test = std::move(test), .test_name = test_name}));
  }

  const CheckOptions& options_;
  const CheckObserver& observer_;
  const StrategyEntry& strategy_;
  Program program_;
  std::vector<Witness> old_witnesses_;
  Results results_;
  std::shared_ptr<CoverageLog> coverage_;
  std::vector<SiteId> targets_;
  Report report_;
};

}  // namespace

Report check(const CheckOptions& options, const CheckObserver& observer) {
  return Check(options, observer).run();
}

}  // namespace heddle
