// Calls from instrumented code into code that is not.
//
// Such code simply runs, on concrete values, as in CUTE. If an input goes in, as an argument or in memory
// that an argument reaches, then other values of it were not tried, and that is a reason.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>

#include "runtime/calls/formats.hpp"
#include "runtime/calls/known_functions.hpp"
#include "runtime/core/rewind.hpp"
#include "runtime/memory/races.hpp"
#include "runtime/memory/reachability.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/symbolic/decisions.hpp"
#include "runtime/symbolic/input_graph.hpp"
#include "runtime/sync/sync_point.hpp"
#include "runtime/system/streams.hpp"
#include "runtime/system/system_calls.hpp"
#include "runtime/threads/scheduler.hpp"
#include "runtime/threads/spinning.hpp"

// These exist only if the program links the C++ library.
[[gnu::weak]] extern char standard_output asm("_ZSt4cout");
[[gnu::weak]] extern char standard_error asm("_ZSt4cerr");
[[gnu::weak]] extern char standard_log asm("_ZSt4clog");
extern "C" [[gnu::weak]] void** __cxa_get_globals();

namespace heddle::rt {
namespace {

using Arguments = std::span<abi::Argument>;

struct Callee {
  KnownFunction known;
  const char* name = nullptr;
  const char* library = nullptr;
  /// Which pseudo-object stands for its library's state.
  Word library_number = 0;
};

/// Outlasts runs.
constinit WordMap<Callee> callees;

const char* file_name(const LoadedFile* file) {
  if (file == nullptr) return "a library loaded with dlopen";
  const char* slash = std::strrchr(file->path, '/');
  return slash != nullptr ? slash + 1 : *file->path != '\0' ? file->path : "the code not built by heddle";
}

Callee look_up(const void* address, const char* name) {
  if (const Callee* known = callees.find(address_of(address))) return *known;
  Dl_info info = {};
  if (name == nullptr && dladdr(address, &info) != 0 && info.dli_saddr == address) name = info.dli_sname;
  if (name == nullptr) name = "a function";
  const LoadedFile* file = file_holding(address_of(address));
  Callee callee = {classify(name, file_name(file), file != nullptr && file->is_runtime), name,
                   file_name(file)};
  if (callee.known.behaviour == Behaviour::reads) file = file_holding(address_of(stdin));
  if (file != nullptr) callee.library_number = file - loaded_files().data() + 1;
  return callees[address_of(address)] = callee;
}

bool is_symbolic_argument(const abi::Argument& argument) {
  return argument.shadow != 0 && is_symbolic(static_cast<NodeId>(argument.shadow));
}

void refresh(Arguments arguments) {
  for (abi::Argument& argument : arguments)
    if (is_symbolic_argument(argument))
      argument.value = static_cast<Word>(value_of(static_cast<NodeId>(argument.shadow)));
}

/// A model needs to know only which object a pointer means. A callee that keeps it needs the address itself.
void pin_arguments(Arguments arguments, unsigned carried, bool keeps = false) {
  for (abi::Argument& argument : arguments) {
    const auto value = static_cast<NodeId>(argument.shadow);
    if ((carried & 1) == 0 && is_symbolic_argument(argument))
      pin(calling_site(), keeps ? value : resolve_input_pointer(calling_site(), value));
    carried >>= 1;
  }
}

/// Also takes it that the callee initialises what it can reach.
bool reaches_input(Arguments arguments) {
  if (!any_shadows()) return false;
  // Memory that is no object of heddle's, such as a `va_list`'s registers, has no known end.
  constexpr Word unknown_extent = 256;
  bool found = false;
  Reachable walk;
  for (const abi::Argument& argument : arguments)
    if (argument.is_pointer != 0 && !walk.add_pointer(argument.value))
      found |= has_symbolic_byte({argument.value, unknown_extent});
  while (const Object* object = walk.next()) {
    found |= has_symbolic_byte(object->range());
    mark_defined(object->range());
    constexpr Word va_list_size = 24;
    if (object->origin != Origin::local || object->size != va_list_size) continue;
    for (const Word area : std::span(pointer_to<Word>(object->address + 8), 2))
      if (layout::in_regions(area) && !in_managed_memory(area))
        found |= has_symbolic_byte({area, unknown_extent});
  }
  return found;
}

void check_for_inputs(const Callee& callee, Arguments arguments) {
  const bool by_value = std::ranges::any_of(arguments, is_symbolic_argument);
  if (reaches_input(arguments) || by_value)
    add_gap(calling_site(), GapKind::input_into_library, {.subject = callee.name, .detail = callee.library});
  const auto is_standard_input = [](const abi::Argument& argument) {
    return argument.value == address_of(stdin);
  };
  if (callee.known.behaviour == Behaviour::scans || std::ranges::any_of(arguments, is_standard_input))
    note_unfollowed_read(STDIN_FILENO);
}

/// What a library does through a pointer cannot be seen, so it is assumed to be sound while it can be.
void check_pointers(const Callee& callee, Arguments arguments) {
  bool has_effect = !alone();
  for (const abi::Argument& argument : arguments) {
    const Object* object = argument.is_pointer != 0 ? object_meant_by(argument.value) : nullptr;
    has_effect |= object != nullptr && object->origin != Origin::constant;
    if (object != nullptr && object->life != Life::alive && callee.known.format < 0)
      add_gap(calling_site(), GapKind::dangling_pointer_into_library,
              {.subject = callee.name, .detail = callee.library});
  }
  if (has_effect) add_assumption(AssumptionKind::library_is_sound, {.subject = callee.library});
}

void check_printed_strings(KnownFunction known, Arguments arguments) {
  if (static_cast<Word>(known.format) < arguments.size())
    check_format_strings(arguments.subspan(known.format));
  if (static_cast<Word>(known.string) < arguments.size()) check_string(arguments[known.string].value);
}

/// The kernel cannot push a signal's frame onto a page that is still protected.
void open_stack_of(const ucontext_t& context) {
  unprotect({address_of(context.uc_stack.ss_sp), context.uc_stack.ss_size});
}

void use_library_state(const Callee& callee) {
  const Range state = layout::pseudo_object(layout::Pseudo::library, callee.library_number);
  if (!alone()) take_step(calling_site(), step_on_name(state, EventKind::call, Access::write));
}

bool prints_to_standard_stream(const Callee& callee, Arguments arguments) {
  if (callee.known.stream < 0) return true;
  if (static_cast<Word>(callee.known.stream) >= arguments.size()) return false;
  const Word stream = arguments[callee.known.stream].value;
  return stream == 0 || stream == address_of(stdout) || stream == address_of(stderr) ||
         stream == address_of(&standard_output) || stream == address_of(&standard_error) ||
         stream == address_of(&standard_log);
}

/// The C++ library counts the owners of an exception with atomics that the pass does not see.
void drop_exception(Word object) {
  if (object == 0 || alone()) return;
  // Before the object lies the library's header, which the program never touches.
  SyncPoint& count = point_at(object - 1);
  take_step(calling_site(), step_on({count.address, 1}, EventKind::update, Access::write));
  acquire_from(count.clock);
  release_into(count.clock);
}

/// By the layout that the Itanium C++ ABI gives `__cxa_exception`.
Word exception_being_handled() {
  constexpr Word class_offset = 80;
  constexpr Word header_size = 112;
  const Word header = address_of(*__cxa_get_globals());
  if (header == 0) return 0;
  const bool was_rethrown_from_pointer = *pointer_to(header + class_offset) == 1;
  return was_rethrown_from_pointer ? *pointer_to<Word>(header) : header + header_size;
}

void enter_library(const Callee& callee, Behaviour behaviour, Arguments arguments) {
  if (behaviour == Behaviour::stateful || behaviour == Behaviour::scans) use_library_state(callee);
  if (behaviour != Behaviour::pure) note_progress();
  check_pointers(callee, arguments);
  if (behaviour == Behaviour::stateful && std::strcmp(callee.library, "libc.so.6") != 0)
    note_unseen_ordering();
  check_for_inputs(callee, arguments);
}

void before_call(const Callee& callee, Arguments arguments) {
  const Behaviour behaviour = callee.known.behaviour;
  check_printed_strings(callee.known, arguments);
  switch (behaviour) {
    case Behaviour::makes_context: return open_stack_of(*pointer_to<ucontext_t>(arguments[0].value));
    case Behaviour::reads: use_library_state(callee), note_progress(); [[fallthrough]];
    case Behaviour::modelled: return pin_arguments(arguments, callee.known.carried);
    case Behaviour::transparent: return;
    case Behaviour::throws: current->thrown_at = user_site(calling_site()); return;
    case Behaviour::shares_exception: return drop_exception(*pointer_to<Word>(arguments[0].value));
    case Behaviour::leaves_catch: return drop_exception(exception_being_handled());
    case Behaviour::prints:
      if (prints_to_standard_stream(callee, arguments)) return note_progress();
      return enter_library(callee, callee.name[1] == 'Z' ? Behaviour::independent : Behaviour::stateful,
                           arguments);
    case Behaviour::keeps: return note_progress(), pin_arguments(arguments, 0, true);
    default: return enter_library(callee, behaviour, arguments);
  }
}

}  // namespace
}  // namespace heddle::rt

using namespace heddle;
using namespace heddle::rt;

void abi::__heddle_call_out(const void* callee, const char* name, Argument* arguments, Word count) {
  if (!running()) return;
  rearm_trap();
  refresh({arguments, count});
  const Callee found = look_up(callee, name);
  before_call(found, {arguments, count});
  // During a step, the run may have been resumed with other inputs.
  refresh({arguments, count});
  current->in_library = found.known.behaviour != Behaviour::modelled;
}
