// Each option is declared here, once. Help, the manual page and completion come from these declarations.
#include "cli/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/dates.hpp"
#include "cli/reference.hpp"
#include "cli/words.hpp"
#include "runner/command.hpp"
#include "search/table.hpp"
#include "support/check.hpp"
#include "support/numbers.hpp"

namespace heddle::cli {
namespace {

using commands::CheckOptions;
using commands::MergeOptions;
using commands::ReplayOptions;
using Words = std::vector<std::string>;
using Text = const std::string&;

constexpr std::uint32_t max_stream_bytes = 1 << 16;
constexpr std::uint64_t max_objects = 1000;
constexpr std::uint64_t max_length = 1000;
constexpr std::uint64_t max_jobs = 1024;
constexpr std::uint64_t max_spurious = 64;
constexpr std::uint64_t max_faults = 64;
/// Stands for the default of `-j`, which depends on other options.
constexpr unsigned jobs_not_given = 0;
constexpr std::size_t help_column = 26;

constexpr const char* check_examples =
    R"(Compiler options pass through: -D -U -I -L -l -O -std= -pthread -f... -W... -m...

Examples:
  heddle check queue.c main.c -DSLOTS=2        search inputs and schedules for a minute
  heddle check parser.c --entry parse          test one function; its parameters are the inputs
  heddle check build/pool_test --time 5m       a suite of tests, built with heddle-c++
  heddle check task.yml --property no-data-race)";

std::string joined(const Words& words) {
  std::string text;
  for (Text word : words) {
    if (!text.empty()) text += ", ";
    text += word;
  }
  return text;
}

/// Declares the options of one command, to CLI11 and for the reference.
class Declarer {
 public:
  Declarer(CLI::App& root, CommandReference& reference)
      : app_(*root.add_subcommand(reference.name, reference.summary)), reference_(reference) {}

  CLI::App& app() { return app_; }
  void group(std::string name) { group_ = std::move(name); }

  void flag(Text names, bool& target, Text help) { record(app_.add_flag(names, target, help), "", help); }

  /// The option may be given several times, and `take` gets each value in turn.
  void text(Text names, Text value, Text help, const std::function<void(Text)>& take) {
    const auto take_each = [take](const Words& values) {
      for (Text each : values) take(each);
      return true;
    };
    record(app_.add_option(names, take_each, help)->take_all()->option_text(value), value, help);
  }
  void text(Text names, Text value, Text help, std::string& target) {
    text(names, value, help, [&target](Text each) { target = each; });
  }
  void text(Text names, Text value, Text help, Words& target) {
    text(names, value, help, [&target](Text each) { target.push_back(each); });
  }

  void number(Text names, std::uint64_t lowest, std::uint64_t highest, Text help,
              const std::function<void(std::uint64_t)>& take) {
    text(names, "N", help, [=](Text digits) {
      const std::optional<std::uint64_t> value = parse_number<std::uint64_t>(digits);
      if (!value || *value < lowest || *value > highest)
        throw UserError(names.substr(0, names.find(',')) + " takes a whole number from " +
                        std::to_string(lowest) + " to " + std::to_string(highest) + ", not '" + digits + "'");
      take(*value);
    });
  }
  template <class Number>
  void number(Text names, std::uint64_t lowest, std::uint64_t highest, Number& target, Text help) {
    number(names, lowest, highest, help, [&target](std::uint64_t value) { target = value; });
  }

  /// `take` gets the index of the choice.
  void choice(Text name, Text value, const Words& choices, Text help,
              const std::function<void(std::size_t)>& take) {
    text(name, value, help, [=](Text word) {
      const auto found = std::ranges::find(choices, word);
      if (found == choices.end())
        throw UserError(name + " takes one of " + joined(choices) + "; not '" + word + "'");
      take(found - choices.begin());
    });
    reference_.options.back().choices = choices;
  }

 private:
  void record(CLI::Option* option, Text value, Text help) {
    option->group(group_);
    OptionReference& entry = reference_.options.emplace_back(OptionReference{.value = value, .help = help});
    for (Text name : option->get_snames()) entry.names.push_back("-" + name);
    for (Text name : option->get_lnames()) entry.names.push_back("--" + name);
  }

  CLI::App& app_;
  CommandReference& reference_;
  std::string group_ = "Options";
};

void declare_program(Declarer& add, CheckOptions& options) {
  using Kind = runner::InputStream::Kind;
  const auto stream = [&options](Kind kind) {
    return [&options, kind](std::uint64_t size) {
      options.program.launch.streams.push_back({kind, static_cast<std::uint32_t>(size), ""});
    };
  };
  add.group("Program and inputs");
  add.text("-p", "DIR", "Take each source's compiler options from DIR/compile_commands.json",
           options.program.build_folder);
  add.text("--entry", "FUNCTION", "Start there, not at main; its parameters are inputs",
           options.program.recipe.entry);
  add.text("--array", "NAME=N", "That parameter of the entry points to N elements", [&options](Text text) {
    parse_sized_name("--array", text, max_stream_bytes);
    options.program.recipe.arrays.push_back(text);
  });
  add.number("--objects", 1, max_objects, options.program.launch.max_input_objects,
             "Most objects in an input heap graph (8)");
  add.number("--length", 0, max_length, options.program.launch.max_input_length,
             "Most elements in an input string or container (4)");
  add.text("--date", "YYYY-MM-DD", "The day on which each run starts (today)", [&options](Text text) {
    options.program.launch.start_time = start_time_on(parse_date("--date", text));
  });
  add.number("--stdin", 1, max_stream_bytes, "Standard input is N bytes of input",
             stream(Kind::standard_input));
  add.number("--argument", 1, max_stream_bytes, "One more argument, of up to N bytes of input",
             stream(Kind::argument));
  add.text("--file", "NAME=N", "The file that the program opens as NAME is N bytes of input",
           [&options](Text text) {
             const auto [path, size] = parse_sized_name("--file", text, max_stream_bytes);
             options.program.launch.streams.push_back({Kind::file, size, path});
           });
  add.number("--fuzzer-size", 1, max_stream_bytes, "Most bytes for LLVMFuzzerTestOneInput",
             stream(Kind::fuzzer_data));
  add.text("--filter", "PATTERN", "Which tests to search, with * and ?; --filter=-PATTERN leaves some out",
           options.program.filters);
  add.text("--gtest_filter", "PATTERN", "The same, in GoogleTest's syntax", options.program.gtest_filter);
  add.text("--property", "NAME", "Which property of an SV-COMP task (the first that heddle can check)",
           options.program.property);
  add.flag("--allow-side-effects", options.program.launch.allow_side_effects,
           "Let runs write files, open sockets and start processes");
}

void declare_search(Declarer& add, CheckOptions& options) {
  Words names;
  std::string help = "How to search";
  for (const search::StrategyEntry& entry : search::strategies()) {
    names.emplace_back(entry.name);
    help += "\n  " + names.back() + ": " + std::string(entry.summary);
  }
  search::SearchOptions& search = options.search;
  add.group("Search");
  add.choice("--strategy", "NAME", names, help,
             [&options, names](std::size_t i) { options.strategy = names[i]; });
  add.choice("--memory-model", "NAME", {"sc", "c11"},
             "c11: a load may read a stale value; sc: it reads the last (c11 for auto, graph and sample)",
             [&search](std::size_t i) { search.memory_model = static_cast<MemoryModel>(i); });
  add.choice("--sleeps", "MODE", {"race", "order"},
             "race: a sleep or a time-out may end at any time; order: only when no other thread can run "
             "(order for a "
             "framework's tests)",
             [&search](std::size_t i) { search.semantics.sleeps = static_cast<Sleeps>(i); });
  add.number("--faults", 0, max_faults, search.semantics.faults, "Things that may go wrong in one run (0)");
  add.choice(
      "--fault", "KIND", {fault_kind_names.begin(), fault_kind_names.end()},
      "Only faults of this kind, which may be given several times: allocation, reuse, interrupt, short, io",
      [&options](std::size_t i) { options.fault_kinds.push_back(static_cast<FaultKind>(i)); });
  add.choice("--order", "NAME", {"dfs", "bfs", "random", "coverage"},
             "Which open branch is next: dfs, bfs, random, coverage",
             [&search](std::size_t i) { search.order = static_cast<search::Order>(i); });
  search::InterferenceOptions& interference = search.interference;
  const std::array optimisations = {
      &interference.core_guidance, &interference.deduplication, &interference.priority,  &search.symmetry,
      &search.guided.backtracking, &search.guided.detours,      &search.guided.summaries};
  add.choice(
      "--without", "NAME",
      {"cores", "deduplication", "priority", "symmetry", "backtracking", "detours", "summaries"},
      "Turn off an optimisation: symmetry of 'graph'; cores, deduplication, priority of 'interference'; "
      "backtracking, detours, summaries of 'guided'",
      [optimisations](std::size_t i) { *optimisations.at(i) = false; });
  add.text("--target", "FILE:LINE", "A line to reach; given several times, one thread at each at once",
           options.targets);
  add.text("--warnings", "FILE", "Confirm those of a SARIF file or a ThreadSanitizer log, by guided search",
           options.warnings);
  add.text("--witness", "PATH", "Try this witness, or each in this folder, first", options.witnesses);
  add.number("--seed", 0, UINT64_MAX, search.seed, "Random seed (0)");

  add.group("Long searches");
  options.work.jobs = jobs_not_given;
  add.number("-j,--jobs", 1, max_jobs, options.work.jobs,
             "Workers (all cores; one with --allow-side-effects)");
  add.flag("--resume", options.resume, "Go on from what the output folder holds");
  add.text("--shard", "I/N", "Do the I-th of N parts of the search, for heddle merge",
           [&options](Text text) { options.work.shard = parse_shard(text); });
  add.text("--cluster", "ADDRESS", "Use the workers of this Dask scheduler", options.work.cluster);

  add.group("Bounds");
  add.text("--time", "DURATION", "Search time: 30, 30s, 5m, 2h (60s)",
           [&options](Text text) { options.budget.time = parse_duration(text); });
  add.number("--max-runs", 1, UINT64_MAX, options.budget.max_runs, "Runs in all");
  add.text("--memory", "SIZE", "Memory for the search, shared among the workers: 500, 500M, 2G (no cap)",
           [&options](Text text) { options.work.max_megabytes = parse_megabytes(text); });
  add.number("--max-steps", 1, INT32_MAX, search.limits.max_steps, "Steps in one run (100000)");
  add.number("--depth", 0, INT32_MAX, search.depth, "Symbolic branches on a path");
  add.number("--preemptions", 0, INT32_MAX, search.preemptions,
             "Switches away from a thread that could go on");
  add.number("--interferences", 0, INT32_MAX, search.interferences, "Reads of another thread's write");
  add.number("--spurious", 0, max_spurious, search.semantics.spurious,
             "Spurious wake-ups and weak compare-exchange failures in a run (0)");
}

void declare_output(Declarer& add, commands::OutputOptions& options) {
  add.flag("--require-verified", options.require_verified,
           "Exit with status 1 if the verdict is inconclusive");
  add.text("--out", "DIR", "Where results go (heddle-out)", [&options](Text path) { options.folder = path; });
}

void declare_results(Declarer& add, CheckRequest& request) {
  CheckOptions& options = request.options;
  const Words kinds(finding_kind_names.begin(), finding_kind_names.end());
  const auto into = [](std::vector<FindingKind>& list) {
    return [&list](std::size_t i) { list.push_back(static_cast<FindingKind>(i)); };
  };
  add.group("Results");
  add.choice("--check", "KIND", kinds,
             "Also look for uninitialized-read, signed-overflow, exit-status or step-limit",
             into(options.program.checked));
  add.choice("--ignore", "KIND", kinds, "Turn off one kind of finding, such as data-race or leak",
             into(options.program.ignored));
  add.text("--suppressions", "FILE", "Findings to leave out, in ThreadSanitizer's format",
           options.suppression_files);
  add.text("--baseline", "REPORT",
           "The findings of that report.json are known, and do not set the exit status",
           options.baseline_files);
  add.flag("--keep-going", options.work.keep_going, "Go on after a fatal finding");
  declare_output(add, options.output);
  add.flag("-q,--quiet", request.quiet, "Print findings only");
}

void declare_replay(Declarer& add, ReplayOptions& options, std::string& witness) {
  add.app()
      .add_option("WITNESS", witness, "A file from witnesses/ or tests/ of the output folder")
      ->required()
      ->option_text(" ");
  add.flag("--trace", options.trace, "Print the run's whole trace, for developers of heddle");
  add.flag("--gdb", options.gdb, "Stop in gdb at the failure");
  add.text("--break", "PLACE", "With --gdb: stop at this breakpoint too", options.breakpoints);
  add.text("--ex", "COMMAND", "With --gdb: run this command at the first stop", options.gdb_commands);
  add.number("--jdwp", 0, UINT16_MAX, "Wait for a Java debugger on this local port; 0 for any",
             [&options](std::uint64_t port) { options.jdwp = port; });
  add.app().footer("Example:\n  heddle replay heddle-out/witnesses/assertion-1.json --gdb");
}

void declare_merge(Declarer& add, MergeOptions& options) {
  add.app()
      .add_option("FOLDER", options.folders, "The output folder of each shard")
      ->required()
      ->option_text(" ");
  declare_output(add, options.output);
}

void validate_memory_model(const CheckOptions& options) {
  if (options.search.memory_model == MemoryModel::sc) return;
  if (!commands::knows_weak_memory(options.strategy))
    throw UserError("the strategy " + options.strategy +
                    " knows only --memory-model sc; for c11, use auto, graph or sample");
  if (options.search.preemptions) throw UserError("--preemptions goes only with --memory-model sc");
}

void validate(const CheckOptions& options) {
  validate_memory_model(options);
  if (!options.warnings.empty() && (options.strategy != "guided" || !options.targets.empty()))
    throw UserError("--warnings goes with neither --target nor any strategy but guided");
  if (!options.targets.empty() && std::ranges::count(options.program.ignored, FindingKind::target) != 0)
    throw UserError("--target has no effect with --ignore target");
  if (!options.fault_kinds.empty() && !options.given.contains("--faults") && !options.resume)
    throw UserError("--fault needs --faults, as in '--faults 1 --fault allocation'");
  if (!options.program.recipe.arrays.empty() && options.program.recipe.entry.empty())
    throw UserError("--array needs --entry");
  for (const FindingKind kind : options.program.checked)
    if (std::ranges::count(options.program.ignored, kind) != 0)
      throw UserError("--check and --ignore both name " + std::string(name_of(kind)));
}

/// Fills in the defaults that depend on other options, and refuses options that do not go together.
void complete(CheckOptions& options) {
  if (options.program.inputs.empty())
    throw UserError("name the program to check, as in 'heddle check queue.c'");
  if (!options.warnings.empty() && options.strategy.empty()) options.strategy = "guided";
  validate(options);
  if (!options.fault_kinds.empty()) options.search.semantics.fault_kinds = {0};
  for (const FaultKind kind : options.fault_kinds) options.search.semantics.fault_kinds.add(kind);
  // The shards of one search may start on different days.
  if (!options.given.contains("--date") && !options.given.contains("--shard"))
    options.program.launch.start_time = start_time_on(today());
  // The side effects of several workers' runs would meet.
  if (options.work.jobs == jobs_not_given)
    options.work.jobs = options.program.launch.allow_side_effects ? 1 : runner::usable_cores();
}

}  // namespace

Request parse_command_line(Words words) {
  if (words == Words{"work"}) return WorkRequest{};
  CheckRequest check;
  MergeOptions merge;
  check.options.output.command = words;
  merge.output.command = words;
  ReplayOptions replay;
  std::string witness;
  std::vector<CommandReference> commands = {
      {"check", "[OPTIONS] INPUT... [-- PROGRAM-ARGUMENTS]",
       "Search a program's inputs and schedules for failures"},
      {"replay", "WITNESS [--gdb] [--trace]", "Run a witness again"},
      {"merge", "FOLDER... [--out DIR]", "Give one verdict for the shards of a search"},
      {"manual", "", "Print the manual page, for man -l"},
      {"completion", "", "Print the completion script for bash"}};

  CLI::App app(
      "heddle searches the inputs and the schedules of a program together, and shows failures that replay.",
      "heddle");
  app.set_version_flag("--version", "heddle " HEDDLE_VERSION);
  app.footer(
      "Examples:\n  heddle check queue.c\n  heddle replay heddle-out/witnesses/assertion-1.json\n  heddle "
      "check --help");
  app.get_formatter()->column_width(help_column);
  Declarer checker(app, commands[0]);
  checker.app().footer(check_examples);
  checker.app()
      .add_option("INPUT", check.options.program.inputs,
                  "Sources, objects and libraries; or an executable; or an SV-COMP task")
      ->option_text(" ");
  declare_program(checker, check.options);
  declare_search(checker, check.options);
  declare_results(checker, check);
  Declarer replayer(app, commands[1]);
  declare_replay(replayer, replay, witness);
  Declarer merger(app, commands[2]);
  declare_merge(merger, merge);
  Declarer manual(app, commands[3]);
  Declarer completion(app, commands[4]);
  app.require_subcommand(0, 1);

  if (!words.empty() && words.front() == "check") {
    check.options.program.launch.arguments = take_program_arguments(words);
    check.options.program.recipe.options = take_compiler_options(words);
  }
  std::ranges::reverse(words);
  try {
    app.parse(words);
  } catch (const CLI::CallForVersion& version) {
    return PrintRequest{version.what() + std::string("\n")};
  } catch (const CLI::CallForHelp&) {
    return PrintRequest{app.help()};
  } catch (const CLI::ExtrasError&) {
    throw UserError("unknown option or word '" + app.remaining(true).front() + "'; see --help");
  } catch (const CLI::ParseError& error) {
    throw UserError(error.what() + std::string("; see --help"));
  }

  if (manual.app().parsed()) return PrintRequest{manual_page(commands)};
  if (completion.app().parsed()) return PrintRequest{completion_script(commands)};
  if (merger.app().parsed()) return merge;
  if (replayer.app().parsed()) {
    replay.witness = witness;
    return replay;
  }
  if (!checker.app().parsed())
    throw UserError("say what to do: 'heddle check FILE' or 'heddle replay WITNESS'; see --help");
  for (const CLI::Option* option : checker.app().get_options())
    if (option->count() > 0) check.options.given.insert(option->get_name());
  complete(check.options);
  return check;
}

}  // namespace heddle::cli
