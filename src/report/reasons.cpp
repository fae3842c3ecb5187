#include "report/reasons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "report/text.hpp"

namespace heddle::report {
namespace {

constexpr std::size_t max_places = 8;
constexpr double microseconds_per_second = 1e6;

/// Such as " (to initialise java.util.Timer)", for each class in the gap's detail.
std::string initialisers_of(const Gap& gap) {
  std::string text;
  std::istringstream classes(gap.detail);
  for (std::string name; classes >> name;) text += " (to initialise " + name + ")";
  return text;
}

/// Its number, if the call is newer than the kernel's headers that heddle was built with.
std::string name_of_system_call(std::uint64_t number) {
  struct Row {
    std::uint64_t number;
    const char* name;
  };
  static constexpr Row rows[] = {
#include "system_calls.inc"
  };
  const Row* row = std::ranges::find(rows, number, &Row::number);
  return row != std::end(rows) ? row->name : std::to_string(number);
}

/// In a pattern, `{subject}`, `{detail}` and `{number}` are the gap's own.
std::string pattern_for(const Gap& gap) {
  switch (gap.kind) {
    using enum GapKind;
    case step_limit: return "a run took more than {number} steps; raise --max-steps, or bound the loop";
    case busy_after_exit: return "a thread was still busy long after the program began to exit; join it";
    case busy_during_sleep:
      return "a thread stayed busy for so long that a sleep or a time-out had to end first; if it runs until "
             "another thread stops it, use --sleeps race";
    case run_timed_out: return "a run had not ended when its time was up";
    case thread_limit: return "the program makes more than {number} threads, heddle's limit";
    case input_limit: return "a run asked for more than {number} inputs";
    case expression_limit: return "a run computed more on its inputs than heddle can record";
    case heap_limit: return "a thread allocated more in one run than heddle has room for; bound the size";
    case local_limit: return "a thread has more locals than heddle has room for";
    case race_memory_limit: return "a run used more than the 512 MB that heddle can check for races";

    case process_destroyed: return "a run destroyed its process, perhaps by overwriting heddle's own memory";
    case runtime_failed: return "a run could not go on: {subject}";
    case jvm_failed: return "heddle's JVM failed: {subject}";
    case input_file_not_made: return "cannot make the input file";
    case run_cut: return "a run was cut short";

    case input_concretised:
      return "an input reaches {subject}, which heddle follows only for the values tried";
    case input_into_library:
      return "an input goes into {subject} of {detail}, which ran only on the values tried; build that code "
             "with heddle to follow it";
    case input_stream_read_by_library:
      return "a library reads input bytes here, so they keep the values tried; integers, characters and "
             "strings are followed, in a thread that is alone";
    case input_union_member:
      return "only the member {subject} of {detail} is an input; set the others yourself";
    case input_of_opaque_type:
      return "an input points to {subject}, which heddle cannot make; set that pointer yourself";
    case input_object_limit:
      return "an input needs more than {number} objects; bound it with heddle_assume, or raise --objects";
    case input_alias_limit:
      return "there are over {number} input pointers to {subject}, and not all their aliases were tried";
    case input_object_overrun:
      return "the program goes past the one {subject} behind an input pointer; give the length with --array "
             "or heddle_input_array";
    case input_array_limit: return "an array of inputs has too many elements; bound its length";
    case input_length_limit:
      return "an input was tried with up to {number} elements; bound its size with heddle_assume, or raise "
             "--length";
    case input_part_not_made:
      return "an input holds {subject}, which heddle cannot make; set that part yourself";
    case input_class_not_tried: return "an input that points to {detail} was not tried as {subject}";
    case input_constructor_not_tried:
      return "an input of the class {subject} was not tried with each of its constructors";
    case input_fixed_on_request: return "klee_get_value keeps one of the values that an input can have";

    case not_followed: return "heddle cannot follow {subject}" + initialisers_of(gap);
    case dangling_pointer_into_library:
      return "a dangling pointer goes into {subject} of {detail}, whose accesses heddle cannot check";
    case race_unless_library_orders:
      return "this access races unless a binary library orders it; build that library with heddle to find "
             "out";
    case thread_started_by_library:
      return "a binary library starts a thread here; build that library with heddle to follow it";
    case thread_started_before_main:
      return "a shared library starts a thread as it is loaded; link it statically, or start the thread "
             "later";
    case instrumented_library_loaded_late:
      return "an instrumented library was loaded with dlopen; link it instead";
    case stop_inside_section:
      return "a thread stopped inside an atomic section whose effects heddle cannot take back";
    case choice_inside_section: return "a choice inside an atomic section was not explored";
    case asynchronous_cancellation: return "heddle does not follow asynchronous cancellation";
    case futex_operation: return "heddle follows only the plain wait and wake of a futex";
    case wait_on_descriptor:
      return "a thread waits for a file lock, or on a descriptor that leads outside the run";
    case wait_on_descriptors: return "a thread polls a descriptor that leads outside the run";
    case fixed_mapping: return "the program maps memory at a fixed address";
    case remapping: return "heddle does not follow mremap";
    case fault_handler: return "the program handles its own faults, which heddle does not follow";
    case pending_signal: return "heddle does not follow a signal that is left pending";
    case signal_between_threads: return "heddle does not follow signals between threads";
    case timer_signal: return "heddle does not follow the signal of a timer";
    case wait_for_signal: return "a thread waits for a signal, which heddle does not model";
    case unknown_system_call:
      return "the program makes the system call " + name_of_system_call(gap.number) +
             ", which heddle does not model; --allow-side-effects lets "
             "it through";
    case write_refused: return "the program would write to {subject}; --allow-side-effects lets it";
    case process_refused: return "the program would start a process; --allow-side-effects lets it";
    case socket_refused:
      return "the program would use a socket that leads outside the run; --allow-side-effects lets it";
    case side_effect: return "the program deals with the world outside it, which heddle does not control";

    case jvm_memory_limit: return "a run used up the memory of heddle's JVM";
    case array_length_limit: return "heddle cannot hold an array of more than {number} elements";
    case input_graph_limit: return "an input's graph was cut at {number} objects; raise --objects";
    case input_array_of_one:
      return "an input array was tried with one element only; for a parameter, use --array";
    case input_of_library_type:
      return "an input of the type {subject} was tried only as null and as the program's own classes";
    case input_inherits_state:
      return "heddle cannot make an input of the class {subject}, which inherits private state";
    case class_missing: return "the class {subject} is missing; add it with --class-path";
    case field_missing: return "the field {subject} is missing";
    case method_missing: return "the method {subject} is missing";
    case class_not_initialised: return "heddle cannot initialise {subject}";
    case jsr_instruction: return "heddle cannot follow the jsr instruction; compile for a later Java";
    case thread_started_by_jdk:
      return "the JDK starts a thread of its own, which heddle cannot follow" + initialisers_of(gap);
    case thread_state_read: return "heddle does not try every moment at which Thread.getState could look";
    case polled_lock_is_tried:
      return "one thread polls under a lock that another only tries; heddle leaves out the idle rounds";
    case var_handle_converts: return "heddle cannot follow a VarHandle that has to convert a value; cast it";
    case atomic_addition_type: return "heddle follows an atomic addition only on an int or a long";
    case unseeded_random:
      return "the program draws random numbers with no seed, and heddle tried one sequence; seed them, or "
             "make them inputs";
    case standard_input_read:
      return "heddle cannot follow a read of standard input; use heddle.Heddle for inputs";
    case format_locale: return "heddle formats text only in English";

    case unknown_call_is_shared:
      return "heddle does not know what {subject} of {detail} does, and another thread can reach the same "
             "memory or state; build that code with heddle to follow it";
    case library_may_overrun:
      return "{subject} is told of more room than its buffer has, and heddle cannot see how much it uses";
    case result_depends_on_input:
      return "the result of {subject} depends on an input, which heddle follows only for the values tried";
    case floating_point_mode:
      return "an input goes into floating-point arithmetic after the rounding mode was changed, which heddle "
             "does not follow";
    case stale_reads_not_tried: return "not all stale reads were tried, because {subject}";
    case aliased_mapping:
      return "a shared mapping and another way into the same file are both in use, and heddle does not "
             "follow bytes from one to the other";
    case test_skipped: return "the test was skipped";
    case test_not_run: return "heddle did not run the test: {subject}";
    case test_result_unseen: return "the program ended before the test's result was seen";
    case wrong_use: return "{subject}: {detail}";
    case no_execution: return "no run reached the program's end, so nothing has been checked";
    case failing_exit_status:
      return "the program has no inputs and can exit with status {number}, which most likely means that it "
             "failed; --check exit-status shows how, and --ignore exit-status lifts this";
    case failure_not_confirmed_in_time:
      return "a run met a failure ({subject}), and time ran out before it was confirmed; heddle replay "
             "{detail} tries it";

    case not_exhaustive: return "the strategy does not try every behaviour";
    case branch_undecided: return "the solver could not decide a branch in time";
    case value_limit:
      return "only {number} values of an address, size or callee that depends on inputs were tried; narrow "
             "its range";
    case path_diverged:
      return "a run left the path that was predicted for it, so the program depends on something that heddle "
             "does not follow";
    case depth_bound:
      return "paths with more than {number} branches on inputs were not searched; raise --depth";
    case preemption_bound:
      return "schedules with more than " + counted(gap.number, "preemption") +
             " were not searched; raise --preemptions";
    case only_sampled: return "sampling rules nothing out; --strategy graph can";
    case only_guided: return "guided search rules nothing out; --strategy graph can";
    case nothing_to_aim_at:
      return "guided search found no assertion, race or lock cycle to aim at; name a line with --target";
    case guided_limit: return "guided search left out all but {number} {subject}";
    case scenario_undecided: return "the solver ran out of time on a scenario";
    case scenario_schedule_limit: return "a scenario had too many schedules to search";
    case scenario_outcome_limit: return "a run had too many outcomes or steps to follow them all";
    case scenario_stopped_by_failure: return "a failure stopped a run before it had followed its scenario";
    case scenario_diverged: return "a run did not follow its scenario";
    case scenario_memory_limit: return "the search stopped with too many scenarios to keep in memory";
    case scenario_misses_read: return "no scenario follows {subject}";
    case scenarios_left:
      return "scenarios with " + counted(gap.number, "interference") + " were still to be tried";
    case scenarios_used_up:
      return "the search stopped with no scenario left to try, and 'interference' aims at branches, not at "
             "every schedule";
    case branches_all_covered:
      return "the search stopped with every branch covered, and 'interference' does not try every schedule";
    case interference_bound:
      return "the search stopped at " + counted(gap.number, "interference") + ", as --interferences says";

    case interrupted: return "the search was interrupted";
    case stopped_at_finding:
      return "the search stopped at its first fatal finding; --keep-going looks for more";
    case run_limit: return "the search stopped after " + counted(gap.number, "run") + ", as --max-runs says";
    case memory_limit:
      return "the search needs more than {number} MB even without its caches; raise --memory";
    case time_limit:
      return fmt::format("the search ran out of time after {:.4g} s; give it more with --time",
                         static_cast<double>(gap.number) / microseconds_per_second);
    case workers_died:
      return "a part of the search was set aside, since each worker that took it died; --resume tries it "
             "again";
    case one_shard: return "this is shard {subject} of {number}; `heddle merge` gives the verdict of all";
    case shard_missing: return "shard {subject} of {number} is missing";
    case shards_disagree: return "the shards did not divide the search in the same way";
    case unreproduced_failure:
      return "a run met a failure ({subject}) that did not happen again in a new process; the program may "
             "depend on something that heddle does not control" +
             std::string(gap.detail.empty() ? "" : "; its witness is {detail}");
    case saved_sentence: return "{subject}";
  }
  __builtin_unreachable();
}

std::string pattern_for(const Assumption& assumption) {
  const std::string bytes = counted(assumption.number, "byte");
  switch (assumption.kind) {
    using enum AssumptionKind;
    case sequential_consistency: return "sequential consistency";
    case c11_memory_model: return "the memory model RC11, in which no load reads a store that depends on it";
    case sleeps_race: return "a sleep or a time-out may end while other threads can run (--sleeps race)";
    case sleeps_order: return "a sleep or a time-out ends only when no other thread can run (--sleeps order)";
    case fault_limit:
      if (assumption.number == 0) return "no faults";
      return "at most " + counted(assumption.number, "fault") + " in a run ({subject})";
    case reuse_follows_free:
      return "an allocation reuses only one of the last {number} blocks of its size that its thread knows to "
             "be free";
    case library_is_fenced:
      // A number marks accesses that are strengthened, where no fence is added.
      return assumption.number == 0 ? "{subject} is a seq_cst fence" : "{subject} is seq_cst";
    case locks_are_never_stale: return "a try at a lock or semaphore sees its newest state";
    case library_calls_synchronise:
      return "a call on files, or on other state of a library, hides the stale values from before another";
    case twins_ignore_addresses:
      return "threads that start alike do not act on the numeric addresses of their own memory";
    case spurious_wake_ups:
      if (assumption.number == 0) return "no spurious wake-ups";
      return "at most " + counted(assumption.number, "spurious wake-up") + " in a run";
    case malloc_succeeds: return "malloc succeeds and reuses no address";
    case no_garbage_collection: return "memory never runs out, and no object is collected";
    case fixed_uninitialised_memory: return "uninitialised memory holds one fixed pattern";
    case one_address_layout: return "objects lie at one set of addresses";
    case no_unchecked_undefined_behaviour:
      return "no undefined behaviour that heddle does not check, such as an overflow within one object";
    case finding_ignored: return "{subject} is ignored";
    case standard_input_size: return "standard input has " + bytes;
    case argument_size: return "an argument has at most " + bytes;
    case file_size: return "{subject} has " + bytes;
    case fuzzer_data_size: return "the fuzzer's data has at most " + bytes;
    case one_property: return "only the property {subject} is checked";
    case task_widened_to_64_bits: return "long and pointers have 64 bits, though the task is for 32";
    case source_for_preprocessed_file: return "{subject} stands for the 32-bit {detail}";
    case saved_sentence: return "{subject}";

    case stop_at_ignored_finding: return "a thread goes no further than an ignored {subject}";
    case finding_suppressed: return "each {detail} that {subject} suppresses is harmless";
    case library_is_sound: return "what {subject} does to memory is in bounds and free of races";
    case printed_input_is_terminated: return "a string of inputs that is only printed has its terminator";
    case no_leak_at_early_exit:
      return "memory that a function in progress at exit(), or a thread that still runs, may hold is no leak";
    case optimistic_library_reads:
      return "a library's compare-exchange loop may read memory that is being reused, if it then tries again";
    case typed_input_pointers:
      return "an input pointer is null, or points to an input object of its own type";
    case input_is_as_constructed: return "an input of the class {subject} is as a constructor left it";
    case input_is_of_known_class:
      return "an input that points to {subject} is of one of the program's own classes";
    case input_objects_are_apart: return "the C++ objects that are built as inputs share no memory";
    case calls_ignore_their_thread: return "no operation's result depends on which thread calls it";
    case result_parameter_is_unread:
      return "an operation does not read an object that it gets by T& or T*, which is a default-constructed "
             "one";
    case files_unchanged: return "the files that the program reads stay as they are";
    case processor_count: return "the machine has {number} processors";
    case one_random_sequence: return "one sequence of random numbers";
    case one_clock_sequence: return "one sequence of clock readings";
    case no_timer_fires: return "no alarm or interval timer fires";
    case wait_as_long_as_tried: return "a wait whose length is an input is as long as in the values tried";
    case same_surroundings:
      return "the environment, the user, the file system and the system's settings are as they are here";
    case no_terminal: return "no descriptor leads to a terminal";
    case file_calls_succeed: return "no call on files is interrupted, or runs out of space or descriptors";
    case requests_granted: return "each valid request for a priority, processors or locked memory is granted";
    case no_outside_signal: return "no signal comes from outside the program";
    case one_set_of_ids: return "one set of process and thread ids";
    case no_thread_id_reused: return "no thread gets the id or the memory of one that has ended";
    case no_migration: return "every thread that asks is on the first processor that it may use";
    case stack_suffices: return "each stack is large enough";
    case freed_pages_stay: return "pages keep their content after MADV_FREE";
    case private_loopback:
      return "localhost is 127.0.0.1, no other program uses the loopback ports, and what is sent there "
             "arrives at once and in order";
    case connection_capacity: return "a TCP connection holds {number} bytes that have not been read";
    case openmp_team_size:
      return "an OpenMP team has {number} threads, unless the program asks for another number";
    case openmp_runtime: return "the OpenMP runtime {subject}";
    case tests_are_independent:
      return "no test depends on what another leaves behind, since each runs by itself";
    case no_io_uring: return "the kernel offers no io_uring";
    case listing_is_sorted: return "a folder lists its entries in the order of their names";
    case members_in_source_order:
      return "reflection lists methods and constructors in the order of their source";
    case signal_is_prompt: return "a thread takes at most one more step after a signal is sent to it";
    case handler_interrupts_source:
      return "a signal handler interrupts no library call, and the compiler neither moves nor drops the "
             "accesses that it shares, volatile or not";

    case expiry_publishes: return "once a sleep or a time-out has ended, no load misses an earlier store";
    case racing_store_releases: return "a plain store whose race is not reported counts as a release";

    case weak_compare_and_set_is_strong: return "a weak compareAndSet never fails spuriously";
    case one_identity_hash_set: return "one set of identity hash codes";
    case jdk_sees_one_processor: return "the JDK sizes its pools for one processor";
    case carriers_suffice: return "a virtual thread that can run always finds a carrier";
    case synchronisers_are_atomic:
      return "an operation of the JDK's executors, futures, blocking queues and synchronisers is atomic, "
             "except where it waits or calls the program";
    case english_locale: return "the default locale is English";
    case jdk_caches_are_sound: return "the JDK's caches of classes, members and locale data are thread-safe";
    case publishing_field_is_opaque:
      return "a plain field that publishes an object with only final fields behaves as an opaque one";
  }
  __builtin_unreachable();
}

template <class Item>
std::string fill_in(const Item& item) {
  return fmt::format(fmt::runtime(pattern_for(item)), fmt::arg("subject", item.subject),
                     fmt::arg("detail", item.detail), fmt::arg("number", item.number));
}

/// Such as " (queue.c:12, queue.c:30)"; empty for no places.
std::string list_of(std::span<const std::string> places) {
  if (places.empty()) return "";
  const std::size_t shown = std::min(places.size(), max_places);
  std::string list = fmt::to_string(fmt::join(places.first(shown), ", "));
  if (places.size() > shown) list += " and " + counted(places.size() - shown, "more line");
  return " (" + list + ")";
}

template <class Item>
std::vector<std::string> with_places(std::span<const Item> items, const ProgramMap& program) {
  std::map<std::string, std::vector<std::string>> places_by_sentence;
  for (const Item& item : items) {
    std::vector<std::string>& places = places_by_sentence[fill_in(item)];
    const SourceLine* line = program.line_of(item.site);
    if (line == nullptr || line->line == 0) continue;
    const std::string place = place_text(*line);
    if (std::ranges::find(places, place) == places.end()) places.push_back(place);
  }
  std::vector<std::string> sentences;
  sentences.reserve(places_by_sentence.size());
  for (const auto& [sentence, places] : places_by_sentence) sentences.push_back(sentence + list_of(places));
  return sentences;
}

}  // namespace

std::string sentence_for(const Gap& gap) { return fill_in(gap); }
std::string sentence_for(const Assumption& assumption) { return fill_in(assumption); }

std::vector<Assumption> implied_by(std::span<const Assumption> standing,
                                   std::span<const Assumption> of_runs) {
  using enum AssumptionKind;
  const auto has = [&](AssumptionKind kind) {
    return std::ranges::count(of_runs, kind, &Assumption::kind) != 0;
  };
  const auto ignores_races = [](const Assumption& each) {
    return each.kind == finding_ignored && each.subject == name_of(FindingKind::data_race);
  };
  std::vector<Assumption> implied;
  if (!has(c11_memory_model)) return implied;
  if (has(sleeps_order)) implied.push_back({expiry_publishes});
  if (has(optimistic_library_reads) || has(finding_suppressed) ||
      std::ranges::any_of(standing, ignores_races))
    implied.push_back({racing_store_releases});
  return implied;
}

std::vector<std::string> sentences_for(std::span<const Gap> gaps, const ProgramMap& program) {
  return with_places(gaps, program);
}

std::vector<std::string> sentences_for(std::span<const Assumption> assumptions, const ProgramMap& program) {
  return with_places(assumptions, program);
}

}  // namespace heddle::report
