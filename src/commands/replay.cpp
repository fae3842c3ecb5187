#include "commands/replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "commands/kept_program.hpp"
#include "commands/openmp_variables.hpp"
#include "findings/confirm.hpp"
#include "findings/rerun.hpp"
#include "findings/stale_reads.hpp"
#include "findings/witness.hpp"
#include "project/targets.hpp"
#include "report/reasons.hpp"
#include "report/text.hpp"
#include "runner/command.hpp"
#include "runner/java/java.hpp"
#include "support/check.hpp"
#include "support/files.hpp"
#include "trace/dump.hpp"

namespace heddle::commands {
namespace {

namespace fs = std::filesystem;
using findings::Origin;
using findings::Witness;
using runner::Recipe;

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

/// The recorded finding if it is there, or else one of its kind, or else a fatal one, or else any.
const Failure* most_alike(const Witness& witness, const ProgramMap& program, const Trace& trace) {
  const auto counts = [&](const Failure& failure) {
    return witness.test.semantics.kinds.has(failure.kind) && findings::is_allowed(trace, failure);
  };
  const auto rank = [&](const Failure& failure) {
    const bool same_kind = witness.finding && failure.kind == witness.finding->kind;
    return std::tuple(counts(failure),
                      same_kind && findings::signature_of(program, trace, failure) == witness.finding,
                      same_kind, is_fatal(failure.kind));
  };
  const auto best = std::ranges::max_element(trace.failures, {}, rank);
  return best != trace.failures.end() && counts(*best) ? &*best : nullptr;
}

/// None if the run followed the test to its end.
std::optional<std::string> why_not_followed(const Test& test, const Trace& trace) {
  if (trace.outcome == Outcome::cut)
    return trace.gaps.empty() ? "the run was cut short" : report::sentence_for(trace[trace.gaps.back()]);
  const bool made_all_moves = test.lenient || trace.moves_followed >= test.prefix.size();
  if (trace.outcome != Outcome::diverged && made_all_moves) return std::nullopt;
  return fmt::format("step {} of its {} cannot be made", trace.moves_followed + 1, test.prefix.size());
}

runner::RunnerOptions under_gdb(const ReplayOptions& options) {
  std::vector<std::string> words = {"gdb", "-q", "-x",
                                    runner::own_folder().parent_path() / "lib/heddle/replay.gdb"};
  for (const std::string& place : options.breakpoints) words.insert(words.end(), {"-ex", "break " + place});
  words.insert(words.end(), {"-ex", "run"});
  for (const std::string& command : options.gdb_commands) words.insert(words.end(), {"-ex", command});
  words.emplace_back("--args");
  constexpr std::chrono::years without_limit{1};
  return {.back_end = runner::BackEnd::plain, .patience = without_limit, .wrapper = std::move(words)};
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

/// Processes that start while this exists look in the relocated program's folder for libraries first.
class WithLibraries {
 public:
  explicit WithLibraries(const std::optional<RelocatedProgram>& program) {
    if (const char* value = std::getenv(variable)) before_ = value;
    if (!program) return;
    std::string folders = program->executable().parent_path();
    if (before_ && !before_->empty()) folders += ":" + *before_;
    setenv(variable, folders.c_str(), 1);
  }
  WithLibraries(const WithLibraries&) = delete;
  WithLibraries& operator=(const WithLibraries&) = delete;
  ~WithLibraries() {
    if (before_) {
      setenv(variable, before_->c_str(), 1);
    } else {
      unsetenv(variable);
    }
  }

 private:
  static constexpr const char* variable = "LD_LIBRARY_PATH";

  std::optional<std::string> before_;
};

class Replay {
 public:
  explicit Replay(const ReplayOptions& options)
      : options_(options), witness_(findings::read_witness(options.witness)) {
    if (witness_.environment) set_openmp_variables(*witness_.environment);
  }

  const Replayed& run() {
    if (witness_.origin.recipe.files.empty()) {
      locate_prebuilt_program();
    } else {
      locate_built_program();
    }
    if (witness_.is_known)
      result_.notes.emplace_back("the check that made this witness had its finding in a baseline");
    return run_program();
  }

  /// A debugger shows more of an unoptimised build. Returns whether the finding happens in that build too.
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
    const WithLibraries libraries(relocated_);
    start_runner(witness_.launch, under_gdb(options_))->run(*shown_);
  }

  [[nodiscard]] bool is_java() const { return runner::is_java_program(witness_.launch.executable); }
  void await_java_debugger(std::uint16_t port) {
    start_runner(witness_.launch, runner::under_java_debugger(port))->run(*shown_);
  }

 private:
  void rebuild(const Recipe& recipe) {
    relocated_.reset();
    scratch_.emplace();
    witness_.launch.executable = scratch_->path() / "program";
    build(recipe, witness_.launch.executable);
  }

  void start_program() {
    const WithLibraries libraries(relocated_);
    // The first run has a new JVM either way, and adapting a witness can take many more.
    const auto back_end = is_java() ? runner::BackEnd::fibers : runner::BackEnd::plain;
    runner_ = start_runner(witness_.launch, {.back_end = back_end});
  }

  /// Another release of heddle may have compiled the kept executable.
  void start_or_rebuild_program() {
    try {
      start_program();
    } catch (const UserError&) {
      const Recipe& recipe = witness_.origin.recipe;
      const bool is_rebuilt = scratch_.has_value();
      if (is_rebuilt || recipe.files.empty() || !has_files(recipe, recipe.directory)) throw;
      changed_ = true;
      rebuild(recipe);
      start_program();
    }
  }

  const Replayed& run_program() {
    const InDirectory home(witness_.origin.recipe.directory);
    start_or_rebuild_program();
    const WithLibraries libraries(relocated_);
    Test test = witness_.test;
    test.recording.explain = true;
    // The libraries of a relocated program may lie at other addresses.
    const bool same_program = !relocated_ && hash_of_file(witness_.launch.executable) == witness_.origin.hash;
    // Sites are numbered anew in each build.
    if (!same_program && changed_)
      for (Move& move : test.prefix) move.site = SiteId::none;
    if (!project::targets_fit(test.targets, runner_->program())) misfit("its target is gone");

    const Trace& trace = attempt(test);
    const std::optional<std::string> trouble = why_not_followed(test, trace);
    const bool is_forbidden = !findings::is_allowed(trace);
    const auto run = [this](const Test& adapted) -> const Trace& { return attempt(adapted); };
    const auto is_done = [this] { return !witness_.finding || result_.as_recorded; };
    const auto adapt = [&] {
      if (!changed_ && !is_done()) findings::run_in_other_release(test, run, is_done);
      // Another release may lay out a Java program's objects differently, as another build would.
      if (!changed_ && is_java()) findings::run_in_other_layout(test, run, is_done);
      if ((!same_program || is_java()) && !is_done()) findings::run_in_other_build(test, run, is_done);
    };
    adapt();
    // Release 0.1.0 knew no other memory model.
    if (is_java() && !changed_ && !is_done() && test.semantics.memory_model == MemoryModel::sc) {
      const runner::Launch usual = witness_.launch;
      witness_.launch = runner::launch_with_one_worker(usual);
      start_program();
      adapt();
      if (is_done()) {
        result_.notes.emplace_back("the JDK's pools have one worker in this run, as in release 0.1.0");
      } else {
        witness_.launch = usual;
      }
    }
    if (result_.finding) return result_;
    if (is_forbidden) {
      run_without_stale_reads(test);
    } else if (trouble) {
      misfit(*trouble);
    }
    return result_;
  }

  /// A stronger order leaves the steps as they were, so the witness still fits. But nothing of a run that the
  /// memory model forbids may be shown.
  void run_without_stale_reads(const Test& test) {
    result_.notes.emplace_back(
        "the memory model forbids the stale reads of this witness, so the run had none");
    shown_.reset();
    attempt(findings::loosened(findings::without_stale_reads(test)));
  }

  [[noreturn]] void misfit(const std::string& why) const {
    throw UserError(
        fmt::format("{} no longer fits the program: {}. `heddle check --witness` searches on from it",
                    options_.witness.string(), why));
  }

  void use_kept_program(const fs::path& executable) {
    witness_.launch.executable = executable;
    if (can_start(executable)) return;
    relocated_.emplace(executable);
    witness_.launch.executable = relocated_->executable();
  }

  /// The user's own executable comes first, since it may hold a fix.
  void locate_prebuilt_program() {
    const fs::path& original = witness_.launch.executable;
    const std::optional<std::string> hash = hash_of_file(original);
    changed_ = hash && hash != witness_.origin.hash;
    if (changed_) result_.notes.emplace_back("the program has changed since the witness was made");
    if (changed_ || (hash && can_start(original))) return;
    const fs::path output_folder = fs::canonical(options_.witness).parent_path().parent_path();
    if (const std::optional<fs::path> kept = find_kept_program(output_folder, witness_.origin.hash)) {
      use_kept_program(*kept);
    } else {
      require_file(original);
    }
  }

  void locate_built_program() {
    Origin& origin = witness_.origin;
    const bool is_kept = hash_of_file(witness_.launch.executable) == origin.hash;
    // A committed witness is used in other copies of the project.
    const bool moved = !has_files(origin.recipe, origin.recipe.directory);
    const bool sources_matter = !moved || !is_kept;
    if (moved && sources_matter) origin.recipe.directory = fs::current_path();
    changed_ = sources_matter && sources_differ(origin);
    if (is_kept && !changed_) {
      use_kept_program(witness_.launch.executable);
      return;
    }
    if (!has_files(origin.recipe, origin.recipe.directory))
      throw UserError(fmt::format("the program of {} is gone, and so is its source {}",
                                  options_.witness.string(), origin.recipe.files.front()));
    rebuild(origin.recipe);
    if (changed_)
      result_.notes.emplace_back(
          "the sources have changed since the witness was made, so they were built again");
  }

  /// Keeps the result if it is the first, or is the recorded finding.
  const Trace& attempt(const Test& test) {
    const Trace& trace = runner_->run(test);
    const ProgramMap& map = runner_->program();
    const Failure* failure = most_alike(witness_, map, trace);
    const bool as_recorded =
        failure != nullptr && witness_.finding && failure->kind == witness_.finding->kind;
    if (shown_ && !as_recorded) return trace;
    shown_ = test;
    result_.as_recorded = as_recorded;
    result_.output =
        report::marked_output({trace.output.data(), trace.output.size()}, trace.dropped_output_lines);
    if (options_.trace) result_.trace = dump(trace, map);
    if (failure != nullptr) {
      result_.finding = findings::explain(map, trace, *failure);
      result_.finding->test = witness_.test_name;
    }
    return trace;
  }

  const ReplayOptions& options_;
  Witness witness_;
  std::optional<ScratchFolder> scratch_;
  std::optional<RelocatedProgram> relocated_;
  /// The program is not the one that the witness was made with.
  bool changed_ = false;
  std::unique_ptr<runner::Runner> runner_;
  /// The test that `result_` came from.
  std::optional<Test> shown_;
  Replayed result_;
};

}  // namespace

void replay(const ReplayOptions& options, const std::function<void(const Replayed&)>& show) {
  Replay exact(options);
  show(exact.run());
  const bool is_wrong_debugger = exact.is_java() ? options.gdb : options.jdwp.has_value();
  if (is_wrong_debugger) throw UserError("--gdb is for C and C++, and --jdwp for Java");
  if (options.jdwp) exact.await_java_debugger(*options.jdwp);
  if (!options.gdb) return;
  Replay unoptimised(options);
  if (unoptimised.fails_unoptimised()) {
    unoptimised.debug();
  } else {
    exact.debug();
  }
}

}  // namespace heddle::commands
