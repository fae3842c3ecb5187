#include "runtime/entry/program.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>

#include "runtime/base/interpose.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/base/test_run.hpp"
#include "runtime/entry/leaks.hpp"
#include "runtime/entry/lent_memory.hpp"
#include "runtime/entry/server.hpp"
#include "runtime/kernel/child_process.hpp"
#include "runtime/kernel/loading.hpp"
#include "runtime/kernel/output.hpp"
#include "runtime/kernel/streams.hpp"
#include "runtime/memory/tags.hpp"
#include "runtime/schedule/ending.hpp"
#include "runtime/schedule/perform.hpp"
#include "runtime/symbolic/decisions.hpp"
#include "runtime/sync/keys.hpp"
#include "runtime/sync/lifetime.hpp"
#include "runtime/sync/setup.hpp"

using Main = int (*)(int, char**, char**);
using Action = void (*)();

HEDDLE_EXPORT int __libc_start_main(Main main, int count, char** arguments, Action init, Action fini,
                                    Action loader_fini, void* stack_end);

namespace heddle::rt::inline entry {
namespace {

/// How the program was started, which is the same for every run.
struct Start {
  decltype(&__libc_start_main) libc_start = nullptr;
  Main main = nullptr;
  int count = 0;
  char** arguments = nullptr;
  /// The arguments and the environment lie on the kernel's stack, which is not rewound, and programs change
  /// them.
  std::span<const char> pristine_arguments;
  bool has_unscheduled_thread = false;
};

constinit Start start;

/// From the list of arguments to the end of the last string.
std::size_t size_of_arguments(int count, char** arguments) {
  const auto* const first = reinterpret_cast<const char*>(arguments);
  const char* end = first;
  for (char** text = arguments; text <= arguments + count || *text != nullptr; text++)
    if (*text >= end) end = *text + std::strlen(*text) + 1;
  return end - first;
}

/// The loader would finalise every library, and only once. The instrumented ones are those that matter.
void run_destructors_of(const LoadedFile& file) {
  Word array = 0;
  Word size = 0;
  for (const ElfW(Dyn)* item = file.dynamic; item->d_tag != DT_NULL; item++) {
    if (item->d_tag == DT_FINI_ARRAY) array = file.base + item->d_un.d_ptr;
    if (item->d_tag == DT_FINI_ARRAYSZ) size = item->d_un.d_val;
  }
  for (Word left = size / sizeof(Action); left > 0; left--) pointer_to<Action>(array)[left - 1]();
}

void end_program(int status, void* /*unused*/) {
  check_files_before_flush();
  if (is_child_process() || explaining() || recorded().wrote_files) std::fflush(nullptr);
  if (!part<TestRun>().has_run_scenario) find_deleted_held_locks();
  if (looks_for(FindingKind::leak)) find_leaks(part<ProgramExit>().main_has_returned);
  exit_at_once(status);
}

/// libc runs this as the last exit handler.
void finish_exit() {
  for (const LoadedFile& file : loaded_files())
    if (file.instrumented) run_destructors_of(file);
  // `err` and `error` call libc's own `exit`, so only libc knows the status.
  on_exit(end_program, nullptr);
}

/// Branches on the status being 0, if it is checked at all.
int decide_status(int value, Shadow shadow) {
  if (is_child_process()) {
    note_exit_status({static_cast<unsigned>(value), shadow});
    return value;
  }
  if (shadow == 0 || !looks_for(FindingKind::exit_status)) return value;
  const NodeId low_byte = resize(static_cast<NodeId>(shadow), 8);
  decide(calling_site(), equals(low_byte, 0), Event::check);
  return static_cast<int>(value_of(low_byte));
}

/// Returns only in the first thread to call `exit`. That is a step once some run has had a second.
void claim_exit() {
  constexpr Range name = layout::pseudo_object(layout::Pseudo::program_exit);
  perform(calling_site(), {.kind = EventKind::write,
                           .visibility = Visibility::if_watched,
                           .accesses = {bookkeeping(name, Mode::write)}});
  ThreadId& first = part<ProgramExit>().thread;
  if (first == current().id)
    cut_run(calling_site(), GapKind::not_followed, {"a call of exit by an exit handler"});
  if (first != ThreadId::none) {
    ask_to_watch(name);
    stop_thread(Stop::exit);
  }
  first = current().id;
}

struct MainCall {
  int count;
  char** arguments;
  char** environment;
  int status = 0;
};

void call_main(void* raw) {
  MainCall& call = *static_cast<MainCall*>(raw);
  prepare_call(reinterpret_cast<const void*>(start.main), 0);
  const int status = start.main(call.count, call.arguments, call.environment);
  call.status = decide_status(status, __heddle_calls.results[0]);
}

/// After `pthread_exit` in the main thread.
void stand_in_for_last_thread() {
  const bool is_last = alone();
  outlive_other_threads();
  part<Objects>().main_stands_in = !is_last;
  revoke_tags();
}

/// What libc takes for `main`.
int run_main(int count, char** arguments, char** environment) {
  MainCall call = {count, arguments, environment};
  add_input_arguments(call.count, call.arguments);
  if (!run_until_thread_exit(call_main, &call)) stand_in_for_last_thread();
  part<ProgramExit>().main_has_returned = true;
  exit_program(call.status, 0);
}

}  // namespace

void run_program() {
  resume_after_loading();
  if (start.has_unscheduled_thread) cut_run(nullptr, GapKind::thread_started_before_main);
  std::memcpy(static_cast<void*>(start.arguments), start.pristine_arguments.data(),
              start.pristine_arguments.size());
  open_input_streams();
  prepare_output();
  start.libc_start(run_main, start.count, start.arguments, nullptr, nullptr, finish_exit, nullptr);
  __builtin_unreachable();
}

Range arguments_and_environment() { return {address_of(start.arguments), start.pristine_arguments.size()}; }

void exit_program(int status, Shadow shadow) {
  const int decided = decide_status(status, shadow);
  claim_exit();
  run_thread_local_destructors();
  HEDDLE_REAL(exit)(decided);
  __builtin_unreachable();
}

void exit_without_handlers(int status, Shadow shadow) {
  const int decided = decide_status(status, shadow);
  if (looks_for(FindingKind::leak)) find_leaks(/*main_has_returned=*/false);
  exit_at_once(decided);
}

void note_unscheduled_thread() { start.has_unscheduled_thread = true; }

}  // namespace heddle::rt::inline entry

using namespace heddle::rt;

int __libc_start_main(Main main, int count, char** arguments, Action init, Action fini, Action loader_fini,
                      void* stack_end) {
  start.libc_start = HEDDLE_REAL(__libc_start_main);
  if (phase == Phase::native)
    return start.libc_start(main, count, arguments, init, fini, loader_fini, stack_end);
  start.main = main;
  start.count = count;
  start.arguments = arguments;
  const std::size_t size = size_of_arguments(count, arguments);
  auto* const copy = static_cast<char*>(__builtin_alloca(size));
  std::memcpy(copy, static_cast<void*>(arguments), size);
  start.pristine_arguments = {copy, size};
  serve();
}
