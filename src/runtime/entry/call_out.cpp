#include "runtime/entry/call_out.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <utility>

#include "runtime/access/input_graph.hpp"
#include "runtime/access/plain.hpp"
#include "runtime/base/trap.hpp"
#include "runtime/entry/call_accesses.hpp"
#include "runtime/entry/callee.hpp"
#include "runtime/entry/text_calls.hpp"
#include "runtime/kernel/descriptor_steps.hpp"
#include "runtime/kernel/streams.hpp"
#include "runtime/memory/marked_padding.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/memory/twin_groups.hpp"
#include "runtime/schedule/cancellation.hpp"
#include "runtime/schedule/fault_choice.hpp"
#include "runtime/schedule/perform.hpp"
#include "runtime/symbolic/decisions.hpp"
#include "runtime/sync/sync_object.hpp"

namespace heddle::rt::inline entry {
namespace {

using Knowledge = Behaviour::Knowledge;
using Role = Parameter::Role;

bool is_symbolic_argument(const abi::Argument& argument) {
  return argument.shadow != 0 && is_symbolic(static_cast<NodeId>(argument.shadow));
}

/// Only such a value has a shadow that is no expression of inputs.
bool is_uninitialised_argument(const abi::Argument& argument) {
  return checks_uninitialised_reads() && argument.shadow != 0 && !is_symbolic_argument(argument);
}

void refresh(Arguments arguments) {
  for (abi::Argument& argument : arguments)
    if (is_symbolic_argument(argument)) argument.value = word_of(static_cast<NodeId>(argument.shadow));
}

Range name_of_state(LibraryState state) {
  if (state == LibraryState::files) return all_descriptors;
  return layout::pseudo_object(layout::Pseudo::library, index(state));
}

/// One call into code that is not instrumented.
class Call {
 public:
  Call(const Callee& callee, Arguments arguments)
      : callee_(callee),
        behaviour_(callee.behaviour->is_for_lone_thread && !alone() ? rows::unknown : *callee.behaviour),
        arguments_(arguments) {}

  void perform_effect() {
    if (behaviour_.prepare != nullptr) behaviour_.prepare(arguments_);
    // Such a call may ask which thread makes it.
    if (is_unknown()) reveal_identity(current());
    if (uses_stdio()) note_unsafe_call(UnsafeLibrary::stdio);
    const Effect effect = effect_of_call();
    if (uses_files()) arm_fault(site_, {Fault::io_error});
    perform(site_, effect, [&](Operation& /*operation*/) {
      // During a step, the run may have been resumed with other inputs.
      refresh(arguments_);
      for_each_file_lock(acquire_from);
      if (effect.inputs == InputUse::enumerated || effect.inputs == InputUse::followed) enumerate_arguments();
      if (behaviour_.known == Knowledge::accesses) perform_accesses(effect.inputs);
      if (behaviour_.known != Knowledge::everything) follow_pointers();
      if (behaviour_.known != Knowledge::everything) account_for_inputs(effect.inputs);
    });
    for_each_file_lock(release_into);
    if (behaviour_.state == LibraryState::environment) add_assumption(AssumptionKind::same_surroundings);
    scheduled(current()).is_in_file_call = uses_files();
    if (may_act_on_cancel())
      add_gap(site_, GapKind::not_followed, {"a call that may use files while a cancellation is pending"});
    if (uses_files() && !channel->greeting.traps_system_calls)
      add_gap(site_, GapKind::not_followed, {"a call on files, where system calls cannot be trapped,"});
  }

 private:
  [[nodiscard]] bool is_unknown() const { return behaviour_.known == Knowledge::nothing; }
  [[nodiscard]] bool uses_files() const { return behaviour_.state == LibraryState::files && !only_prints_; }

  [[nodiscard]] bool uses_stdio() const {
    if (!expects_signals()) return false;
    const auto has = [this](Role role) {
      return std::ranges::count(behaviour_.parameters, role, &Parameter::role) != 0;
    };
    return has(Role::file) || (behaviour_.may_print && !has(Role::descriptor));
  }

  /// POSIX lets most calls on files be cancellation points, and glibc's are whenever they read or write.
  [[nodiscard]] bool may_act_on_cancel() const {
    if (!must_cancel(current()) || cancellation_of(current()).is_under_way) return false;
    if (behaviour_.is_cancellation_point) return false;
    const auto is_stream = [](const Parameter& each) {
      return each.role == Role::stream || each.role == Role::buffer_owner;
    };
    return behaviour_.state == LibraryState::files || behaviour_.known < Knowledge::accesses ||
           std::ranges::any_of(behaviour_.parameters, is_stream);
  }

  /// Calls `visit(clock)` for the lock of each file that the call takes. The call is a step, so both orders
  /// are searched, as for a mutex.
  void for_each_file_lock(void (*visit)(ClockId)) const {
    if (!uses_files() || alone()) return;
    for (Word i = 0; i < arguments_.size(); i++)
      if (parameter(i).role == Role::file && parameter(i).mode == Mode::read && arguments_[i].value != 0)
        visit(sync_object_at(arguments_[i].value).clock);
  }

  [[nodiscard]] Parameter parameter(Word position) const {
    if (behaviour_.known == Knowledge::nothing)
      return arguments_[position].is_pointer != 0 ? rows::anything : rows::value;
    if (behaviour_.known == Knowledge::own_objects)
      return {.holds_pointers = arguments_[position].is_pointer != 0};
    return position < Behaviour::max_parameters ? behaviour_.parameters[position] : rows::value;
  }

  [[nodiscard]] bool prints_to_standard_stream() const {
    if (!behaviour_.may_print) return false;
    for (Word i = 0; i < arguments_.size(); i++) {
      const Role role = parameter(i).role;
      if (role == Role::file || role == Role::descriptor || role == Role::stream)
        return is_standard_output(parameter(i), CallAccesses::fix(arguments_[i]));
    }
    return is_standard_output(rows::file, address_of(stdout));
  }

  [[nodiscard]] bool touches_watched_memory() const {
    if (alone() || channel->test.watched.size == 0 || behaviour_.known != Knowledge::accesses) return false;
    const CallAccesses accesses(behaviour_, arguments_);
    return std::ranges::any_of(accesses.all(),
                               [](const CallAccess& access) { return is_watched(access.range); });
  }

  Effect effect_of_call() {
    only_prints_ = prints_to_standard_stream();
    const LibraryState state = only_prints_ ? LibraryState::none : behaviour_.state;
    // An event has one footprint, so a call on watched memory conflicts with all, as an unknown call does.
    const bool conflicts_with_all = is_unknown() || touches_watched_memory();
    Effect effect = {
        .visibility = Visibility::never,
        .conflicts_with_all = conflicts_with_all,
        .is_cancellation_point = behaviour_.is_cancellation_point,
        .may_order_unseen = is_unknown(),
        .is_progress = behaviour_.is_progress || behaviour_.state != LibraryState::none || only_prints_,
        .inputs = only_prints_ ? InputUse::irrelevant : behaviour_.inputs};
    if (state == LibraryState::none && !conflicts_with_all) return effect;
    effect.visibility = Visibility::always;
    effect.accesses = {Use{{Space::library_state, name_of_state(state)}, behaviour_.state_mode}};
    return effect;
  }

  void enumerate_arguments() const {
    unsigned followed = behaviour_.followed_arguments;
    for (const abi::Argument& argument : arguments_) {
      const bool is_followed = (followed & 1) != 0;
      followed >>= 1;
      if (is_followed || !is_symbolic_argument(argument)) continue;
      if (behaviour_.keeps_pointers)
        concretise(site_, static_cast<NodeId>(argument.shadow));
      else
        CallAccesses::fix(argument);
    }
  }

  void perform_accesses(InputUse inputs) {
    const CallAccesses accesses(behaviour_, arguments_);
    if (accesses.fills_what_it_reads())
      add_gap(site_, GapKind::not_followed, {"formatting into a string that is also an argument"});
    for (const CallAccess& access : accesses.all()) {
      if (access.is_checked_by_model) continue;
      const Range range = access.mode == Mode::may_write ? part_that_exists(access.range) : access.range;
      if (access.mode == Mode::update) access_buffer(range, Mode::read);
      access_buffer(range, access.mode);
      check_initialised(access);
      // Bytes that the call may leave alone would keep an input's shadow if it wrote the same value.
      if (access.mode == Mode::write || !has_symbolic_byte(range)) continue;
      if (access.is_format) add_gap(site_, GapKind::input_into_library, {callee_.name, callee_.library});
      if (inputs == InputUse::enumerated) enumerate_bytes(range);
      has_input_ = true;
    }
    for (const CallAccess& access : accesses.all()) {
      if (access.is_checked_by_model || access.mode == Mode::read) continue;
      if (access.mode == Mode::write)
        clear_shadows(access.range);
      else if (!behaviour_.is_filled_by_kernel || !channel->greeting.traps_system_calls)
        mark_defined(part_that_exists(access.range));
    }
  }

  void check_initialised(const CallAccess& access) const {
    if (access.reading == Reading::text) require_defined_bytes(access.range, "a string that a library reads");
    if (access.reading == Reading::whole && has_undefined_byte(access.range))
      add_gap(site_, GapKind::not_followed, {"an uninitialised value through a library's function"});
  }

  /// A call that may write less than it is allowed to is not certain to fail.
  [[nodiscard]] Range part_that_exists(Range range) const {
    constexpr Word most_outside_objects = layout::megabyte;
    const std::optional<Object> thread_local_variable = own_thread_local_at(range.address);
    const Object* object = thread_local_variable ? &*thread_local_variable : object_meant_by(range.address);
    if (object == nullptr)
      return {range.address, is_near_null(range.address) ? 0 : std::min(range.size, most_outside_objects)};
    if (object->life != Life::alive) {
      add_gap(site_, GapKind::dangling_pointer_into_library, {callee_.name, callee_.library});
      return {};
    }
    if (object->contains(range)) return range;
    add_gap(site_, GapKind::library_may_overrun, {callee_.name});
    return {range.address, object->range().end() - range.address};
  }

  void enumerate_bytes(Range range) const {
    for (Word at = range.address; at < range.end(); at += sizeof(Word))
      concretise(site_, read_value(site_, {at, std::min<Word>(sizeof(Word), range.end() - at)}));
  }

  /// Deals with the memory that the row does not list.
  void follow_pointers() {
    follow_to_library_objects();
    if (!alone() || any_shadows()) follow_to_anything();
    for (Word i = 0; i < arguments_.size(); i++) {
      const Parameter each = parameter(i);
      if (each.role == Role::kept_by_file) keep_pointer(nullptr, arguments_[i].value);
      if (each.role == Role::anything && is_unknown()) keep_pointer(callee_.library, arguments_[i].value);
      if (each.role == Role::anything || (each.role == Role::value && each.holds_pointers))
        note_unchecked(arguments_[i].value);
    }
  }

  void note_unchecked(Word pointer) const {
    const Object* object = object_meant_by(pointer);
    if (object == nullptr || object->origin == Origin::constant) return;
    if (object->life != Life::alive)
      add_gap(site_, GapKind::dangling_pointer_into_library, {callee_.name, callee_.library});
    add_assumption(AssumptionKind::library_is_sound, {callee_.library});
  }

  void follow_to_library_objects() {
    if (!any_shadows()) return;
    const bool has_marked = checks_uninitialised_reads() && mark_only_stream_defined();
    Reachable walk;
    for (Word i = 0; i < arguments_.size(); i++)
      if (leads_to_library_objects(i)) add_root(walk, arguments_[i].value);
    while (const Object* object = walk.next()) {
      look_for_inputs(*object);
      if (!has_marked) mark_defined(object->range());
    }
  }

  [[nodiscard]] bool leads_to_library_objects(Word position) const {
    if (position > 0 && parameter(position - 1).role == Role::print_format_with_list) return true;
    return parameter(position).holds_pointers &&
           !is_standard_output(parameter(position), arguments_[position].value);
  }

  /// A call on a stream does not initialise the other members of the object that holds the stream. Returns
  /// false if the call has other such arguments, or the stream's extent is not known.
  [[nodiscard]] bool mark_only_stream_defined() const {
    Range stream = {};
    for (Word i = 0; i < arguments_.size(); i++) {
      if (!leads_to_library_objects(i)) continue;
      if (stream.size != 0) return false;
      stream = extent_of_stream(parameter(i), arguments_[i].value);
      if (stream.size == 0) return false;
    }
    if (stream.size == 0) return false;
    mark_defined(stream);
    Reachable walk;
    walk.exclude(stream.address);
    walk.add_pointers_in(stream);
    while (const Object* object = walk.next()) mark_defined(object->range());
    return true;
  }

  void follow_to_anything() {
    const bool had_input = std::exchange(has_input_, false);
    Reachable walk;
    for (Word i = 0; i < arguments_.size(); i++)
      if (parameter(i).role == Role::anything || parameter(i).role == Role::kept_by_file)
        add_root(walk, arguments_[i].value);
    if (uses_files()) add_kept_pointers(walk, nullptr);
    if (is_unknown()) {
      add_kept_pointers(walk, callee_.library);
      add_visible_globals(walk, callee_);
      // A library that is not listed has no known data, so the runtime's stands in for it.
      const LoadedFile& file = callee_.file != nullptr ? *callee_.file : *file_holding(address_of(&phase));
      access_unseen(file.writable);
    }
    while (const Object* object = walk.next()) {
      look_for_inputs(*object);
      mark_defined(object->range());
      if (object->origin != Origin::constant) access_unseen(object->range());
    }
    // What the row does with inputs holds only for the bytes that it lists.
    if (has_input_ && !only_prints_)
      add_gap(site_, GapKind::input_into_library, {callee_.name, callee_.library});
    has_input_ |= had_input;
  }

  void access_unseen(Range range) const {
    before_access(site_, range, Mode::may_write);
    if (alone()) return;
    const std::uint32_t gaps_before = part<Races>().unseen_races;
    perform(site_,
            {.visibility = Visibility::never, .accesses = {Use{{Space::reachable, range}, Mode::may_write}}});
    if (part<Races>().unseen_races != gaps_before)
      add_gap(site_, GapKind::unknown_call_is_shared, {callee_.name, callee_.library});
  }

  /// Memory that is no object of heddle's, such as a `va_list`'s registers, has no known end.
  static constexpr Word unknown_extent = 256;

  void add_root(Reachable& walk, Word pointer) {
    if (!walk.add_pointer(pointer)) has_input_ |= has_symbolic_byte({pointer, unknown_extent});
  }

  void look_for_inputs(const Object& object) {
    if (!any_shadows()) return;
    has_input_ |= has_symbolic_byte(object.range());
    if (object.origin != Origin::local || object.size != sizeof(VariadicList)) return;
    const auto& list = *pointer_to<const VariadicList>(object.address);
    for (const Word area : {list.on_stack, list.saved_registers})
      if (layout::in_regions(area) && !in_managed_memory(area))
        has_input_ |= has_symbolic_byte({area, unknown_extent});
  }

  /// An argument that was enumerated has only one value on this path.
  [[nodiscard]] bool has_open_argument() const {
    return std::ranges::any_of(arguments_, [](const abi::Argument& argument) {
      return is_symbolic_argument(argument) && !is_decided(static_cast<NodeId>(argument.shadow));
    });
  }

  void account_for_inputs(InputUse inputs) const {
    const bool takes_input = has_input_ || has_open_argument();
    if (takes_input && inputs == InputUse::unknown)
      add_gap(site_, GapKind::input_into_library, {callee_.name, callee_.library});
    // A stream's operators return the stream, but libc's functions return what they printed, or how much.
    if (takes_input && only_prints_ && behaviour_.state == LibraryState::files && result_is_used(site_))
      add_gap(site_, GapKind::result_depends_on_input, {callee_.name});
    if (inputs != InputUse::unknown) return;
    if (std::ranges::any_of(arguments_, is_uninitialised_argument) && result_is_used(site_))
      add_gap(site_, GapKind::not_followed, {"an uninitialised value through a library's function"});
    if (behaviour_.reads_standard_input ||
        std::ranges::any_of(arguments_, is_standard_input, &abi::Argument::value))
      note_unfollowed_read(STDIN_FILENO);
  }

  abi::Site site_ = calling_site();
  const Callee& callee_;
  const Behaviour& behaviour_;
  Arguments arguments_;
  bool only_prints_ = false;
  /// In memory that the call reads.
  bool has_input_ = false;
};

/// Most calls are of models, on concrete values. Those perform their own effects.
bool needs_no_effect(const Behaviour& behaviour, Arguments arguments) {
  return behaviour.known == Knowledge::everything && behaviour.state == LibraryState::none &&
         std::ranges::none_of(arguments, is_symbolic_argument);
}

[[gnu::noinline]] void perform_call(const Callee& callee, Arguments arguments) {
  refresh(arguments);
  Call(callee, arguments).perform_effect();
  refresh(arguments);
}

}  // namespace

void call_out(const void* address, const char* name, Arguments arguments) {
  rearm_trap();
  const Callee& callee = look_up_callee(address, name);
  const Behaviour& behaviour = *callee.behaviour;
  scheduled(current()).is_in_file_call = false;
  if (!needs_no_effect(behaviour, arguments))
    perform_call(callee, arguments);
  else if (behaviour.prepare != nullptr)
    behaviour.prepare(arguments);
  in_library() = behaviour.known != Knowledge::everything && !behaviour.allocates_for_caller;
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
    if (item.shadow == 0) {
      // These registers hold no argument, and so must not pass for a null at the end of a list.
      std::memset(pointer_to(address), abi::fill, item.size);
      mark_undefined({address, item.size});
      continue;
    }
    write_value(nullptr, {address, item.size},
                {value_of(operand(item.shadow, 0, 8 * item.size)), item.shadow});
  }
}

}  // namespace heddle::rt::inline entry
