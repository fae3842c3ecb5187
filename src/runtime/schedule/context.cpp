#include "runtime/schedule/context.hpp"

#include <asm/hwcap2.h>
#include <asm/prctl.h>
#include <pthread.h>
#include <sys/auxv.h>

#include <algorithm>
#include <atomic>
#include <span>

#include "runtime/base/interpose.hpp"
#include "runtime/base/layout.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/base/trap.hpp"

extern "C" void heddle_switch_stacks(void** save, void* resume);
extern "C" void heddle_thread_entry();

namespace heddle::rt::inline schedule {
namespace {

/// What outlasts runs for one thread name.
struct Context {
  void* stack_pointer = nullptr;
  Word thread_pointer = 0;
  /// The thread-local block as the host left it.
  void* pristine_block = nullptr;
  /// For a plain host, whether it may run. For a host that exits, whether it still exists.
  std::atomic<std::uint32_t> token = 0;
};

/// As `heddle_switch_stacks` pops it.
struct InitialFrame {
  /// The floating-point control words that a new process has.
  std::uint32_t sse_control = 0x1f80;
  std::uint32_t x87_control = 0x37f;
  Word unused[4] = {};
  void (*entry)();
  Word frame_pointer = 0;
  void (*return_address)() = heddle_thread_entry;
};

// Stacks and thread-local blocks at one offset in every region would share a few cache sets.
constexpr Word host_offsets = 16;
constexpr Word host_stride = 320;
constexpr Word stack_offsets = 13;
constexpr Word stack_stride = 256;

constinit Context contexts[layout::region_count];
constinit void* server_stack_pointer = nullptr;
constinit bool can_write_thread_pointer = false;
constinit Arena host_memory;
constinit bool is_starting_host = false;

void set_thread_pointer(Word pointer) {
  if (can_write_thread_pointer)
    asm volatile("wrfsbase %0" : : "r"(pointer) : "memory");
  else
    system_call(SYS_arch_prctl, ARCH_SET_FS, pointer);
}

void await_token(Context& context) {
  while (context.token.load() == 0) futex_wait(&context.token, 0);
  context.token.store(0);
}

void* lend_block_and_exit(void* raw) {
  system_call(SYS_set_tid_address, &static_cast<Context*>(raw)->token);
  system_call(SYS_exit, 0);
  __builtin_unreachable();
}

void* run_as_host(void* raw) {
  Context& context = *static_cast<Context*>(raw);
  await_token(context);
  use_signal_stack(&context - contexts);
  trap_system_calls();
  void* abandoned = nullptr;
  heddle_switch_stacks(&abandoned, context.stack_pointer);
  __builtin_unreachable();
}

void start_host(unsigned region, bool stays) {
  Context& context = contexts[region];
  const Range stack = layout::within(region, layout::host_stack);
  const UntrappedSystemCalls untrapped;
  const Word stagger = region % host_offsets * host_stride;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, reserve(stack.size, stack.address), stack.size - stagger);
  context.token.store(stays ? 0 : 1);
  pthread_t host = 0;
  is_starting_host = true;
  const int error =
      HEDDLE_REAL(pthread_create)(&host, &attributes, stays ? run_as_host : lend_block_and_exit, &context);
  is_starting_host = false;
  if (error != 0) die("cannot start a thread; is `ulimit -u` low?");
  context.thread_pointer = host;
  if (stays) return;

  while (context.token.load() != 0) futex_wait(&context.token, 1);
  const Range block = thread_local_block(host);
  context.pristine_block = std::memcpy(reserve(block.size), pointer_to(block.address), block.size);
}

InitialFrame& prepare_stack(unsigned region, void (*entry)()) {
  Context& context = contexts[region];
  const Range stack = layout::within(region, layout::stack);
  if (context.stack_pointer == nullptr) reserve(stack.size, stack.address);
  const Word top = stack.end() - layout::line_size - region % stack_offsets * stack_stride;
  auto* frame = new (pointer_to(top - sizeof(InitialFrame))) InitialFrame{.entry = entry};
  context.stack_pointer = frame;
  return *frame;
}

/// A new thread rounds as its creator does.
void inherit_control_words(InitialFrame& frame) {
  asm volatile("stmxcsr %0" : "=m"(frame.sse_control));
  asm volatile("fnstcw %0" : "+m"(frame.x87_control));
}

/// A thread that has ended needs its stack until it has passed control on.
bool needs_stack(const Thread& thread) { return thread.status != Status::ended || &thread == &current(); }

Word stack_pointer_of(const Thread& thread) { return address_of(contexts[index(thread.id)].stack_pointer); }

}  // namespace

Arena* memory_for_host() { return is_starting_host ? &host_memory : nullptr; }

void become_multi_threaded() {
  can_write_thread_pointer = (getauxval(AT_HWCAP2) & HWCAP2_FSGSBASE) != 0;
  start_host(layout::startup_region, false);
}

Word host_for(ThreadId thread) {
  if (contexts[index(thread)].thread_pointer == 0) start_host(index(thread), channel->setup.plain);
  return contexts[index(thread)].thread_pointer;
}

void prepare_context(Thread& thread, void (*entry)()) {
  const unsigned region = index(thread.id);
  Context& context = contexts[region];
  inherit_control_words(prepare_stack(region, entry));
  thread.thread_pointer = host_for(thread.id);
  if (channel->setup.plain) return;
  const Range block = thread_local_block(context.thread_pointer);
  std::memcpy(pointer_to(block.address), context.pristine_block, block.size);
}

void switch_to(Thread& next) {
  Context& from = contexts[index(current().id)];
  Context& to = contexts[index(next.id)];
  running_thread = &next;
  if (channel->setup.plain) {
    to.token.store(1);
    futex_wake(&to.token);
    await_token(from);
    return;
  }
  set_thread_pointer(next.thread_pointer);
  heddle_switch_stacks(&from.stack_pointer, to.stack_pointer);
}

void enter_program(void (*entry)()) {
  prepare_stack(0, entry);
  heddle_switch_stacks(&server_stack_pointer, contexts[0].stack_pointer);
}

void leave_program() {
  set_thread_pointer(main_thread_pointer());
  // A run can end in the middle of a long double's arithmetic.
  asm volatile("emms");
  void* abandoned = nullptr;
  heddle_switch_stacks(&abandoned, server_stack_pointer);
  __builtin_unreachable();
}

void pause_program() {
  set_thread_pointer(main_thread_pointer());
  heddle_switch_stacks(&contexts[index(current().id)].stack_pointer, server_stack_pointer);
}

void resume_program() {
  set_thread_pointer(current().thread_pointer);
  heddle_switch_stacks(&server_stack_pointer, contexts[index(current().id)].stack_pointer);
}

bool has_passed_usual_stack(const Thread& thread) {
  // Arrays lie elsewhere, so a frame is small, and leaves its return address among these words.
  constexpr Word window_words = 128;
  if (contexts[index(thread.id)].stack_pointer == nullptr) return false;
  const Word limit = layout::within(index(thread.id), layout::stack).end() - usual_stack_size;
  Word traces = 0;
  for (const Word word : std::span(pointer_to<const Word>(limit), window_words)) traces |= word;
  return traces != 0;
}

bool are_threads_on_own_stacks() {
  return std::ranges::all_of(threads_of_run(), [](const Thread& thread) {
    return !needs_stack(thread) ||
           layout::holds(layout::within(index(thread.id), layout::stack), stack_pointer_of(thread));
  });
}

void add_contexts(MemoryImage& image) {
  image.add_variable(running_thread);
  for (const Thread& thread : threads_of_run()) {
    if (thread.id != ThreadId::main) image.add_whole(thread_local_block(thread.thread_pointer));
    if (!needs_stack(thread)) continue;
    image.add_variable(contexts[index(thread.id)].stack_pointer);
    const Word top = layout::within(index(thread.id), layout::stack).end();
    image.add_whole({stack_pointer_of(thread), top - stack_pointer_of(thread)});
  }
}

}  // namespace heddle::rt::inline schedule
