#include "commands/replay.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/files.hpp"
#include "findings/rerun.hpp"
#include "project/targets.hpp"
#include "trace/watch_set.hpp"
#include "findings/witness.hpp"
#include "report/describe.hpp"
#include "runner/command.hpp"
#include "runner/java/java.hpp"
#include "support/check.hpp"

namespace heddle::commands {
namespace {

namespace fs = std::filesystem;

bool has_files(const Recipe& recipe, const fs::path& directory) {
  std::error_code ignored;
  return fs::is_directory(directory, ignored) &&
         std::ranges::all_of(recipe.files,
                             [&](const std::string& file) { return fs::exists(directory / file, ignored); });
}

bool sources_differ(const Origin& origin) {
  return std::ranges::any_of(origin.sources, [&](const auto& source) {
    return hash_of_file(origin.recipe.directory / source.first).value_or(source.second) != source.second;
  });
}

/// The recorded finding if it is there, or else one of its kind, or else the gravest.
const Failure* most_alike(const Witness& witness, const ProgramMap& program, const Trace& trace) {
  const auto rank = [&](const Failure& failure) {
    const bool same_kind = witness.finding && failure.kind == witness.finding->kind;
    return std::tuple(witness.test.kinds.has(failure.kind),
                      same_kind && signature_of(program, trace, failure) == witness.finding, same_kind,
                      is_fatal(failure.kind));
  };
  const auto best = std::ranges::max_element(trace.failures, {}, rank);
  return best != trace.failures.end() && witness.test.kinds.has(best->kind) ? &*best : nullptr;
}

RunnerOptions under_gdb(const ReplayOptions& options) {
  std::vector<std::string> words = {"gdb", "-q", "-x", own_folder().parent_path() / "lib/heddle/replay.gdb"};
  for (const std::string& place : options.breakpoints) words.insert(words.end(), {"-ex", "break " + place});
  words.insert(words.end(), {"-ex", "run"});
  for (const std::string& command : options.gdb_commands) words.insert(words.end(), {"-ex", command});
  words.emplace_back("--args");
  return {.back_end = BackEnd::plain, .patience = std::chrono::hours(24 * 365), .wrapper = std::move(words)};
}

/// A program finds its files from the folder that it was checked in, if that is still there.
class InDirectory {
 public:
  explicit InDirectory(const fs::path& directory) { fs::current_path(directory, ignored_); }
  InDirectory(const InDirectory&) = delete;
  InDirectory& operator=(const InDirectory&) = delete;
  ~InDirectory() { fs::current_path(before_, ignored_); }

 private:
  fs::path before_ = fs::current_path();
  std::error_code ignored_;
};

class Replay {
 public:
  explicit Replay(const ReplayOptions& options)
      : options_(options), witness_(read_witness(options.witness)) {}

  const Replayed& run() {
    locate_program();
    return run_program();
  }

  /// A debugger shows more of an unoptimised build. Whether there is one in which the finding happens too.
  bool fails_unoptimised() {
    Recipe recipe = witness_.origin.recipe;
    if (recipe.files.empty() || !has_files(recipe, recipe.directory)) return false;
    recipe.options.emplace_back("-O0");
    changed_ = true;
    try {
      rebuild(recipe);
      return run_program().as_recorded;
    } catch (const UserError&) {
      return false;
    }
  }

  void debug() {
    const InDirectory home(witness_.origin.recipe.directory);
    start_runner(witness_.launch, under_gdb(options_))->run(shown_);
  }

  [[nodiscard]] bool is_java() const { return is_java_program(witness_.launch.executable); }
  void await_java_debugger(std::uint16_t port) {
    start_runner(witness_.launch, under_java_debugger(port))->run(shown_);
  }

 private:
  void rebuild(const Recipe& recipe) {
    witness_.launch.executable = scratch_.emplace().path() / "program";
    build(recipe, witness_.launch.executable);
  }

  const Replayed& run_program() {
    const InDirectory home(witness_.origin.recipe.directory);
    runner_ = start_runner(witness_.launch, {.back_end = BackEnd::plain});
    Test test = witness_.test;
    test.explain = true;
    const bool same_program = hash_of_file(witness_.launch.executable) == witness_.origin.hash;
    // Sites are numbered anew in each build.
    if (!same_program && changed_)
      for (Move& move : test.prefix) move.site = SiteId::none;
    if (!targets_fit(test.targets, runner_->program())) misfit("its target is gone");

    const std::optional<std::string> trouble = attempt(test);
    if (!same_program && witness_.finding && !result_.as_recorded) adapt(test);
    if (trouble && !result_.finding) misfit(*trouble);
    return result_;
  }

  [[noreturn]] void misfit(const std::string& why) const {
    throw UserError(
        fmt::format("{} no longer fits the program: {}. `heddle check --witness` searches on from it",
                    options_.witness.string(), why));
  }

  void locate_program() {
    Origin& origin = witness_.origin;
    const std::optional<std::string> hash = hash_of_file(witness_.launch.executable);
    if (origin.recipe.files.empty()) {
      require_file(witness_.launch.executable);
      changed_ = hash != origin.hash;
      if (changed_) result_.notes.emplace_back("the program has changed since the witness was made");
      return;
    }
    // A committed witness is used in other copies of the project.
    const bool moved = !has_files(origin.recipe, origin.recipe.directory);
    if (moved && hash == origin.hash) return;
    if (moved) origin.recipe.directory = fs::current_path();
    changed_ = sources_differ(origin);
    if (hash == origin.hash && !changed_) return;
    if (!has_files(origin.recipe, origin.recipe.directory))
      throw UserError(fmt::format("the program of {} is gone, and so is its source {}",
                                  options_.witness.string(), origin.recipe.files.front()));
    rebuild(origin.recipe);
    if (changed_)
      result_.notes.emplace_back(
          "the sources have changed since the witness was made, so they were built again");
  }

  /// Keeps the result if it is the first, or is the recorded finding. Says what went wrong if the run did not
  /// follow the test to its end.
  std::optional<std::string> attempt(const Test& test) {
    const Trace& trace = runner_->run(test);
    const Failure* failure = most_alike(witness_, runner_->program(), trace);
    const bool as_recorded =
        failure != nullptr && witness_.finding && failure->kind == witness_.finding->kind;
    if (as_recorded || !shown_.explain) {
      shown_ = test;
      result_.as_recorded = as_recorded;
      result_.output.assign(trace.output.begin(), trace.output.end());
      if (failure != nullptr) result_.finding = describe_failure(runner_->program(), trace, *failure);
      if (failure != nullptr) result_.finding->test = witness_.test_name;
    }
    racing_.assign(trace.racing.begin(), trace.racing.end());
    if (trace.outcome == Outcome::cut)
      return trace.caveats.empty() ? "the run was cut short"
                                   : std::string(trace[trace.caveats.back().message]);
    if (trace.outcome != Outcome::diverged && (test.lenient || trace.moves_followed >= test.prefix.size()))
      return {};
    return fmt::format("step {} of its {} cannot be made", trace.moves_followed + 1, test.prefix.size());
  }

  /// In a changed program, steps come and go, and the variables that race are at other addresses.
  void adapt(Test test) {
    test = loosened(std::move(test));
    attempt(test);
    if (test.watched.empty()) return;
    test.watched.clear();
    constexpr unsigned rounds = 8;
    for (unsigned round = 0; round < rounds && !result_.as_recorded; round++) {
      attempt(test);
      if (!watch(test.watched, racing_)) break;
    }
  }

  const ReplayOptions& options_;
  Witness witness_;
  std::optional<ScratchFolder> scratch_;
  bool changed_ = false;
  std::unique_ptr<Runner> runner_;
  /// The test that `result_` came from.
  Test shown_;
  std::vector<Range> racing_;
  Replayed result_;
};

}  // namespace

void replay(const ReplayOptions& options, const std::function<void(const Replayed&)>& show) {
  Replay exact(options);
  show(exact.run());
  if (exact.is_java() ? options.gdb : options.jdwp.has_value())
    throw UserError("--gdb is for C and C++, and --jdwp for Java");
  if (options.jdwp) exact.await_java_debugger(*options.jdwp);
  if (!options.gdb) return;
  Replay unoptimised(options);
  (unoptimised.fails_unoptimised() ? unoptimised : exact).debug();
}

}  // namespace heddle::commands
