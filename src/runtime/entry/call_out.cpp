#include "runtime/entry/call_out.hpp"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <unistd.h>

#include <cstdio>

#include "runtime/access/input_graph.hpp"
#include "runtime/base/trap.hpp"
#include "runtime/entry/formats.hpp"
#include "runtime/kernel/streams.hpp"
#include "runtime/memory/reachability.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/schedule/perform.hpp"

// These exist only if the program links the C++ library.
[[gnu::weak]] extern char standard_output asm("_ZSt4cout");
[[gnu::weak]] extern char standard_error asm("_ZSt4cerr");
[[gnu::weak]] extern char standard_log asm("_ZSt4clog");

namespace heddle::rt::inline entry {
namespace {

using Changes = Behaviour::Changes;

struct Callee {
  Behaviour behaviour;
  const char* name = nullptr;
  const char* library = nullptr;
  /// Which pseudo-object stands for its library's state.
  Word library_number = 0;
  bool is_in_libc = false;
};

/// It outlasts runs.
struct Callees {
  Buffer<Callee, 1 << 20> all;
  WordMap<const Callee*> by_address;
};

constinit Callees callees;

const char* name_of_file(const LoadedFile* file) {
  if (file == nullptr) return "a library loaded with dlopen";
  if (const char* slash = std::strrchr(file->path, '/')) return slash + 1;
  return *file->path != '\0' ? file->path : "the code not built by heddle";
}

const char* symbol_at(const void* address) {
  Dl_info info = {};
  const bool is_named = dladdr(address, &info) != 0 && info.dli_saddr == address && info.dli_sname != nullptr;
  return is_named ? info.dli_sname : "a function";
}

Callee identify(const void* address, const char* name) {
  if (name == nullptr) name = symbol_at(address);
  const LoadedFile* libc = file_holding(address_of(gnu_get_libc_version()));
  const LoadedFile* file = file_holding(address_of(address));
  const bool is_in_runtime = file != nullptr && file->is_runtime;
  const Behaviour behaviour = behaviour_of(name, name_of_file(file), is_in_runtime);
  // What the runtime's own definition does not model, it leaves to libc.
  if (is_in_runtime) file = libc;
  const Word number = file != nullptr ? file - loaded_files().data() + 1 : 0;
  return {behaviour, name, name_of_file(file), number, file == libc};
}

const Callee& look_up_callee(const void* address, const char* name) {
  const Callee*& known = callees.by_address[address_of(address)];
  if (known == nullptr) known = &callees.all.push(identify(address, name));
  return *known;
}

bool is_symbolic_argument(const abi::Argument& argument) {
  return argument.shadow != 0 && is_symbolic(static_cast<NodeId>(argument.shadow));
}

void refresh(Arguments arguments) {
  for (abi::Argument& argument : arguments)
    if (is_symbolic_argument(argument)) argument.value = word_of(static_cast<NodeId>(argument.shadow));
}

void enumerate_inputs(const Behaviour& behaviour, Arguments arguments) {
  unsigned followed = behaviour.followed_arguments;
  for (const abi::Argument& argument : arguments) {
    const bool is_followed = (followed & 1) != 0;
    followed >>= 1;
    if (is_followed || !is_symbolic_argument(argument)) continue;
    const auto value = static_cast<NodeId>(argument.shadow);
    concretise(calling_site(),
               behaviour.keeps_pointers ? value : resolve_input_pointer(calling_site(), value));
  }
}

/// Also takes it that the callee initialises what it can reach.
bool reaches_input(Arguments arguments) {
  if (!any_shadows()) return false;
  // Memory that is no object of heddle's, such as a `va_list`'s registers, has no known end.
  constexpr Word unknown_extent = 256;
  bool is_found = false;
  Reachable walk;
  for (const abi::Argument& argument : arguments)
    if (argument.is_pointer != 0 && !walk.add_pointer(argument.value))
      is_found |= has_symbolic_byte({argument.value, unknown_extent});
  while (const Object* object = walk.next()) {
    is_found |= has_symbolic_byte(object->range());
    mark_defined(object->range());
    if (object->origin != Origin::local || object->size != sizeof(VariadicList)) continue;
    const auto& list = *pointer_to<const VariadicList>(object->address);
    for (const Word area : {list.on_stack, list.saved_registers})
      if (layout::in_regions(area) && !in_managed_memory(area))
        is_found |= has_symbolic_byte({area, unknown_extent});
  }
  return is_found;
}

void note_lost_inputs(const Callee& callee, Arguments arguments) {
  if (reaches_input(arguments) || std::ranges::any_of(arguments, is_symbolic_argument))
    add_gap(calling_site(), GapKind::input_into_library, {callee.name, callee.library});
  const auto is_standard_input = [](const abi::Argument& argument) {
    return argument.value == address_of(stdin);
  };
  if (callee.behaviour.reads_standard_input || std::ranges::any_of(arguments, is_standard_input))
    note_unfollowed_read(STDIN_FILENO);
}

/// What a library does through a pointer cannot be seen, so it is assumed to be sound while it can be.
void check_pointers(const Callee& callee, Arguments arguments) {
  const bool checks_its_strings = callee.behaviour.format != Behaviour::no_argument;
  bool could_do_harm = !alone();
  for (const abi::Argument& argument : arguments) {
    const Object* object = argument.is_pointer != 0 ? object_meant_by(argument.value) : nullptr;
    if (object == nullptr) continue;
    could_do_harm |= object->origin != Origin::constant;
    if (object->life != Life::alive && !checks_its_strings)
      add_gap(calling_site(), GapKind::dangling_pointer_into_library, {callee.name, callee.library});
  }
  if (could_do_harm) add_assumption(AssumptionKind::library_is_sound, {callee.library});
}

void check_printed_strings(const Behaviour& behaviour, Arguments arguments) {
  if (behaviour.format != Behaviour::no_argument && behaviour.format < arguments.size())
    check_format_strings(arguments.subspan(behaviour.format));
  if (behaviour.string != Behaviour::no_argument && behaviour.string < arguments.size())
    check_string(arguments[behaviour.string].value);
}

bool prints_to_standard_stream(const Behaviour& behaviour, Arguments arguments) {
  if (behaviour.stream == Behaviour::no_argument || behaviour.stream >= arguments.size()) return false;
  const Word stream = arguments[behaviour.stream].value;
  return stream == 0 || stream == address_of(stdout) || stream == address_of(stderr) ||
         stream == address_of(&standard_output) || stream == address_of(&standard_error) ||
         stream == address_of(&standard_log);
}

HEDDLE_INLINE Effect effect_of(const Callee& callee, const Behaviour& behaviour) {
  Effect effect = {.visibility = Visibility::never,
                   .is_progress = behaviour.changes != Changes::nothing,
                   .inputs = behaviour.inputs};
  if (behaviour.changes != Changes::library_state) return effect;
  effect.visibility = Visibility::always;
  effect.accesses = {
      Use{{Space::library_state, layout::pseudo_object(layout::Pseudo::library, callee.library_number)},
          Mode::write}};
  effect.may_order_unseen = !callee.is_in_libc;
  return effect;
}

/// Most calls are of models, on concrete values. Those perform their own effects.
bool needs_nothing(const Behaviour& behaviour, Arguments arguments) {
  return behaviour.is_modelled && std::ranges::none_of(arguments, is_symbolic_argument);
}

[[gnu::noinline]] void perform_call(const Callee& callee, Arguments arguments) {
  refresh(arguments);
  check_printed_strings(callee.behaviour, arguments);
  const Behaviour& behaviour =
      prints_to_standard_stream(callee.behaviour, arguments) ? behaviours::prints : callee.behaviour;
  if (behaviour.prepare != nullptr) behaviour.prepare(arguments);

  const Effect effect = effect_of(callee, behaviour);
  perform(calling_site(), effect, [&](Operation& /*operation*/) {
    if (effect.inputs == InputUse::enumerated) enumerate_inputs(behaviour, arguments);
    if (effect.inputs != InputUse::unknown) return;
    check_pointers(callee, arguments);
    note_lost_inputs(callee, arguments);
  });
  // During a step, the run may have been resumed with other inputs.
  refresh(arguments);
}

}  // namespace

void call_out(const void* address, const char* name, Arguments arguments) {
  rearm_trap();
  const Callee& callee = look_up_callee(address, name);
  if (!needs_nothing(callee.behaviour, arguments)) perform_call(callee, arguments);
  in_library() = !callee.behaviour.is_modelled;
}

void shadow_variadic_arguments(const VariadicList& list, bool took_arguments) {
  constexpr Word register_bytes = 176;
  const abi::Calls& calls = __heddle_calls;
  clear_shadows({list.saved_registers, register_bytes});
  if (!took_arguments) return;
  clear_shadows({list.on_stack, calls.variadic_stack_bytes});
  for (const abi::VariadicShadow& item : std::span(calls.variadic, calls.variadic_count)) {
    const Word address = item.offset < register_bytes ? list.saved_registers + item.offset
                                                      : list.on_stack + (item.offset - register_bytes);
    write_value(nullptr, {address, item.size},
                {value_of(operand(item.shadow, 0, 8 * item.size)), item.shadow});
  }
}

}  // namespace heddle::rt::inline entry
