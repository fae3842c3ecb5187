#include "runtime/core/program.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>

#include "runtime/base/interpose.hpp"
#include "runtime/core/failures.hpp"
#include "runtime/core/modules.hpp"
#include "runtime/core/server.hpp"
#include "runtime/memory/leaks.hpp"
#include "runtime/symbolic/decisions.hpp"
#include "runtime/system/streams.hpp"
#include "runtime/threads/keys.hpp"
#include "runtime/threads/lifetime.hpp"
#include "runtime/threads/scheduler.hpp"

using Main = int (*)(int, char**, char**);
using Action = void (*)();

HEDDLE_EXPORT int __libc_start_main(Main main, int count, char** arguments, Action init, Action fini,
                                    Action loader_fini, void* stack_end);

__thread heddle::abi::Calls __heddle_calls;

namespace heddle::rt {
namespace {

/// Threads that outlive `main` may never end by themselves.
constexpr std::uint32_t steps_after_exit = 5000;

constinit Main program_main = nullptr;
constinit int argument_count = 0;
constinit char** argument_values = nullptr;
/// The arguments and the environment lie on the kernel's stack, which is not rewound, and programs change
/// them.
constinit std::span<const char> pristine_arguments;

/// From the list of arguments to the end of the last string.
std::size_t size_of_arguments(int count, char** arguments) {
  const auto* const start = reinterpret_cast<const char*>(arguments);
  const char* end = start;
  for (char** text = arguments; text <= arguments + count || *text != nullptr; text++)
    if (*text >= end) end = *text + std::strlen(*text) + 1;
  return end - start;
}
constinit decltype(&__libc_start_main) libc_start = nullptr;

constinit bool exiting = false;
constinit bool main_has_returned = false;

/// The loader would finalise every library, and only once. The instrumented ones are those that matter.
void run_destructors_of(const LoadedFile& file) {
  Word array = 0;
  Word size = 0;
  for (const ElfW(Dyn)* entry = file.dynamic; entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == DT_FINI_ARRAY) array = file.base + entry->d_un.d_ptr;
    if (entry->d_tag == DT_FINI_ARRAYSZ) size = entry->d_un.d_val;
  }
  for (Word i = size / sizeof(Action); i-- > 0;) pointer_to<Action>(array)[i]();
}

/// libc runs this as the last exit handler.
void finish_exit() {
  for (const LoadedFile& file : loaded_files())
    if (file.instrumented) run_destructors_of(file);
  if (settings.recording.explain || recorded().wrote_files) std::fflush(nullptr);
  if (settings.semantics.kinds.has(FindingKind::leak)) find_leaks(main_has_returned);
  exit_at_once(recorded().summary.exit_status);
}

/// The status matters only if it is checked.
int exit_status(int value, Shadow shadow) {
  if (shadow == 0 || !settings.semantics.kinds.has(FindingKind::exit_status)) return value;
  const NodeId low_byte = resize(static_cast<NodeId>(shadow), 8);
  decide(calling_site(), make(Op::eq, low_byte, constant(0, 8)), Event::check);
  return static_cast<int>(value_of(low_byte));
}

[[noreturn]] void exit_program(int status) {
  if (exiting) stop_thread(Stop::exit);
  exiting = true;
  recorded().summary.exit_status = status;
  run_thread_local_destructors();
  HEDDLE_REAL(exit)(status);
  __builtin_unreachable();
}

int call_main(int count, char** arguments, char** environment) {
  struct Call {
    int count;
    char **arguments, **environment;
    int status;
  } call = {count, arguments, environment, 0};
  add_input_arguments(call.count, call.arguments);
  const bool returned = run_until_thread_exit(
      [](void* raw) {
        Call& main = *static_cast<Call*>(raw);
        prepare_call(reinterpret_cast<const void*>(program_main), 0);
        const int status = program_main(main.count, main.arguments, main.environment);
        main.status = exit_status(status, __heddle_calls.results[0]);
      },
      &call);
  if (!returned) outlive_other_threads();
  main_has_returned = true;
  exit_program(call.status);
}

}  // namespace

void run_program() {
  exiting = main_has_returned = false;
  if (has_unscheduled_threads()) cut_run(nullptr, GapKind::thread_started_before_main);
  std::memcpy(static_cast<void*>(argument_values), pristine_arguments.data(), pristine_arguments.size());
  open_input_streams();
  if (settings.recording.explain) std::setvbuf(stdout, nullptr, _IONBF, 0);
  libc_start(call_main, argument_count, argument_values, nullptr, nullptr, finish_exit, nullptr);
  __builtin_unreachable();
}

void exit_at_once(int status) {
  recorded().summary.exit_status = status;
  if ((status & 0xff) != 0 && settings.semantics.kinds.has(FindingKind::exit_status))
    fail(FindingKind::exit_status, calling_site(), "the program exits with status %d", status & 0xff);
  limit_steps_after_exit(steps_after_exit);
  stop_thread(Stop::exit);
}

}  // namespace heddle::rt

using namespace heddle::rt;

[[gnu::constructor]] static void initialize_early() { initialize(); }

int __libc_start_main(Main main, int count, char** arguments, Action init, Action fini, Action loader_fini,
                      void* stack_end) {
  libc_start = HEDDLE_REAL(__libc_start_main);
  if (mode == Mode::native) return libc_start(main, count, arguments, init, fini, loader_fini, stack_end);
  HEDDLE_REAL(exit);
  program_main = main;
  argument_count = count;
  argument_values = arguments;
  const std::size_t size = size_of_arguments(count, arguments);
  void* const copy = __builtin_alloca(size);
  pristine_arguments = {static_cast<char*>(std::memcpy(copy, static_cast<void*>(arguments), size)), size};
  serve();
}

HEDDLE_EXPORT void exit(int status) noexcept {
  if (running()) exit_program(exit_status(status, argument_shadow(exit, 0)));
  HEDDLE_REAL(exit)(status);
  __builtin_unreachable();
}

HEDDLE_EXPORT void _exit(int status) {
  if (running()) exit_at_once(exit_status(status, argument_shadow(_exit, 0)));
  kernel(SYS_exit_group, status);
  __builtin_unreachable();
}
