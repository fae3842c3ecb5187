// The calls that the pass inserts, which abi.hpp describes. Outside a run, each does only what the program's
// own instruction would have done.
#include <bit>
#include <csignal>

#include "runtime/access/input_graph.hpp"
#include "runtime/access/locals.hpp"
#include "runtime/access/plain.hpp"
#include "runtime/access/symbolic_address.hpp"
#include "runtime/access/typed_inputs.hpp"
#include "runtime/base/coverage.hpp"
#include "runtime/base/failures.hpp"
#include "runtime/entry/call_out.hpp"
#include "runtime/entry/native_atomics.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/memory/tags.hpp"
#include "runtime/memory/twin_groups.hpp"
#include "runtime/schedule/counted_spins.hpp"
#include "runtime/schedule/pauses.hpp"
#include "runtime/schedule/perform.hpp"
#include "runtime/schedule/policies/guided.hpp"
#include "runtime/schedule/targets.hpp"
#include "runtime/symbolic/decisions.hpp"
#include "runtime/sync/atomics.hpp"
#include "runtime/sync/x86_atomics.hpp"

using namespace heddle;
using namespace heddle::rt;

namespace {

/// For hooks that are not told the width.
NodeId whole(Shadow shadow) {
  return shadow == __heddle_undefined ? operand(shadow, 0, max_width) : static_cast<NodeId>(shadow);
}

[[noreturn]] void fail_on_fault(abi::Site site, abi::Fault fault) {
  switch (fault) {
    using enum abi::Fault;
    case division_by_zero: fail(FindingKind::division_by_zero, site, "the divisor is zero");
    case division_overflow:
      fail(looks_for(FindingKind::signed_overflow) ? FindingKind::signed_overflow : FindingKind::crash, site,
           "the lowest integer is divided by -1 (SIGFPE)");
    case shift_count:
      fail(FindingKind::signed_overflow, site,
           "the count of this shift is negative, or too large for its type");
    case signed_overflow: fail(FindingKind::signed_overflow, site, "the result does not fit its signed type");
    case misaligned_vector:
      fail(FindingKind::crash, site, "this vector is not aligned as its access requires (SIGSEGV)");
    case unreachable: fail(FindingKind::crash, site, "control reached a point declared unreachable");
    default: fail(FindingKind::crash, site, "the program executed a trap (SIGILL)");
  }
}

/// Whether the machine goes on, and only `--check signed-overflow` makes a finding of it.
bool is_silent(abi::Fault fault) {
  return fault == abi::Fault::signed_overflow || fault == abi::Fault::shift_count;
}

void fault_natively(abi::Fault fault) {
  if (fault == abi::Fault::unreachable || fault == abi::Fault::trap) __builtin_trap();
  const int signal = fault == abi::Fault::misaligned_vector ? SIGSEGV : SIGFPE;
  if (!is_silent(fault)) system_call(SYS_kill, system_call(SYS_getpid), signal);
}

Word place_of_atomic(abi::Site site, void* address, Shadow address_shadow, const abi::AtomicCall& call) {
  const Access access = call.operation == abi::Atomic::load ? Access::read : Access::write;
  return concretise_address(site, {address_of(address), address_shadow}, call.size, access);
}

HEDDLE_INLINE void enter_from_program(abi::Site site) {
  if (running()) interruption_point(site);
}

}  // namespace

// Expressions.

Shadow abi::__heddle_constant(std::uint32_t width, Word low, Word high) {
  return running() ? index(constant(bits_of({low, high}), width)) : 0;
}

Shadow abi::__heddle_unary(Shape packed, Shadow a) {
  if (a == 0) return 0;
  const auto shape = std::bit_cast<heddle::Shape>(packed);
  return shadow_of(make(shape, operand(a, 0, shape.operand_width)));
}

Shadow abi::__heddle_binary(Shape packed, Shadow a, Word a_value, Shadow b, Word b_value) {
  if ((a | b) == 0) return 0;
  const auto shape = std::bit_cast<heddle::Shape>(packed);
  const unsigned b_width = shape.op == Op::concat ? shape.width - shape.operand_width : shape.operand_width;
  const NodeId first = operand(a, a_value, shape.operand_width);
  return shadow_of(make(shape, first, operand(b, b_value, b_width)));
}

Shadow abi::__heddle_select(std::uint32_t width, Shadow condition, Word condition_value, Shadow a,
                            Word a_value, Shadow b, Word b_value) {
  if (condition == 0) return condition_value != 0 ? a : b;
  const NodeId truth = operand(condition, condition_value, 1);
  const NodeId if_true = operand(a, a_value, width);
  return shadow_of(choice(truth, if_true, operand(b, b_value, width)));
}

// Decisions.

Word abi::__heddle_branch(Site site, Shadow condition) {
  if (!is_decided(static_cast<NodeId>(condition))) offer_checkpoint();
  return decide(site, operand(condition, 0, 1)) ? 1 : 0;
}

Word abi::__heddle_switch(Site site, Shadow value, const Word* cases, Word count) {
  offer_checkpoint();
  return decide_switch(site, whole(value), cases, count);
}

abi::Wide abi::__heddle_pin(Site site, Shadow value) { return halves_of(concretise(site, whole(value))); }

abi::Wide abi::__heddle_concretize(Site site, Shadow value, const char* what) {
  const NodeId subject = whole(value);
  if (is_symbolic(subject)) add_gap(site, GapKind::input_concretised, {what});
  return halves_of(value_of(subject));
}

abi::Wide abi::__heddle_value(Shadow value) { return halves_of(value_of(whole(value))); }

void abi::__heddle_fault(Site site, Fault fault, Shadow happens, Word happens_value) {
  if (!running()) {
    if (happens_value != 0) fault_natively(fault);
    return;
  }
  if (is_silent(fault) && !looks_for(FindingKind::signed_overflow)) return;
  const bool is_well = happens == 0
                           ? happens_value == 0
                           : decide(site, negation(operand(happens, happens_value, 1)), Event::check);
  if (!is_well) fail_on_fault(site, fault);
}

void abi::__heddle_unsupported(Site site, const char* what) {
  if (!running()) return;
  note_progress();
  add_gap(site, GapKind::not_followed, {what});
}

// Memory.

abi::Loaded abi::__heddle_load(Site site, const void* address, Shadow address_shadow, Word size,
                               const void* base) {
  enter_from_program(site);
  const Range range = {address_of(address), size};
  if (running()) [[likely]] {
    const Value value = address_shadow == 0
                            ? load(site, range, address_of(base))
                            : load_symbolic(site, operand(address_shadow, range.address, word_width), size);
    return {value.word(), value.shadow};
  }
  Word value = 0;
  std::memcpy(&value, address, size);
  if (phase == Phase::native) open_page(range.address);
  return {value, 0};
}

void abi::__heddle_store(Site site, void* address, Shadow address_shadow, Word size, const void* base,
                         Word value, Shadow value_shadow) {
  enter_from_program(site);
  const Range range = {address_of(address), size};
  if (!running()) [[unlikely]] {
    std::memcpy(address, &value, size);
    if (phase == Phase::native) open_page(range.address);
  } else if (address_shadow == 0) {
    store(site, range, address_of(base), {value, value_shadow});
  } else {
    const NodeId place = operand(address_shadow, range.address, word_width);
    store_symbolic(site, place, size, operand(value_shadow, value, 8 * size));
  }
}

void abi::__heddle_store_vtable(Site site, void* address, Shadow address_shadow, Word size, const void* base,
                                Word value, Shadow value_shadow) {
  // A destructor begins by storing the pointer of its own class. If that is there already, no call can tell.
  const bool could_race = running() && !alone() && address_shadow == 0;
  if (could_race && load(site, {address_of(address), size}, address_of(base)) == Value{value, value_shadow})
    return;
  __heddle_store(site, address, address_shadow, size, base, value, value_shadow);
}

void abi::__heddle_copy(Site site, void* to, Shadow to_shadow, const void* from, Shadow from_shadow,
                        Word size, Shadow size_shadow) {
  enter_from_program(site);
  if (!running())
    std::memmove(to, from, size);
  else if ((to_shadow | from_shadow | size_shadow) == 0)
    copy_bytes(site, address_of(to), address_of(from), size);
  else
    copy_symbolic(site, {address_of(to), to_shadow}, {address_of(from), from_shadow}, {size, size_shadow},
                  Overlap::allowed);
}

void abi::__heddle_copy_apart(Site site, void* to, Shadow to_shadow, const void* from, Shadow from_shadow,
                              Word size, Shadow size_shadow) {
  enter_from_program(site);
  if (!running())
    std::memmove(to, from, size);
  else if ((to_shadow | from_shadow | size_shadow) == 0)
    copy_bytes(site, address_of(to), address_of(from), size, Overlap::undefined);
  else
    copy_symbolic(site, {address_of(to), to_shadow}, {address_of(from), from_shadow}, {size, size_shadow},
                  Overlap::undefined);
}

void abi::__heddle_fill(Site site, void* to, Shadow to_shadow, Word byte, Shadow byte_shadow, Word size,
                        Shadow size_shadow) {
  enter_from_program(site);
  if (!running())
    std::memset(to, static_cast<int>(byte), size);
  else if ((to_shadow | size_shadow) == 0)
    fill_bytes(site, {address_of(to), size}, {byte, byte_shadow});
  else
    fill_symbolic(site, {address_of(to), to_shadow}, {byte, byte_shadow}, {size, size_shadow});
}

Word abi::__heddle_atomic(Site site, void* address, Shadow address_shadow, AtomicCall* call) {
  enter_from_program(site);
  if (!running()) return perform_natively(address, *call) ? 1 : 0;
  fit_beside_assembly(site, *call);
  return perform_atomic(site, place_of_atomic(site, address, address_shadow, *call), *call) ? 1 : 0;
}

Word abi::__heddle_x86_atomic(Site site, void* address, Shadow address_shadow, AtomicCall* call) {
  enter_from_program(site);
  if (!running()) return perform_natively(address, *call) ? 1 : 0;
  return perform_x86_atomic(site, place_of_atomic(site, address, address_shadow, *call), *call) ? 1 : 0;
}

void abi::__heddle_assumed_fence(Site site, const char* operation) {
  if (running()) perform_assumed_fence(site, operation);
}

void abi::__heddle_fence(Site site, Word order) {
  if (running() && order == index(MemoryOrder::seq_cst)) drain_store_buffer();
  if (running())
    perform_fence(site, static_cast<MemoryOrder>(order));
  else
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

void abi::__heddle_streaming(Word stores) {
  if (running()) note_streaming(stores != 0);
}

void abi::__heddle_yield() {
  if (running()) yield();
}

// Addresses.

void abi::__heddle_address(const void* address) {
  if (running()) reveal_address(address_of(address));
}

void abi::__heddle_order(const void* left, const void* right) {
  if (running()) reveal_order(address_of(left), address_of(right));
}

// Locals.

void* abi::__heddle_local(Site site, void* slot, Word size, Word alignment) {
  return running() ? begin_local(site, slot, size, alignment) : slot;
}

void abi::__heddle_scope(Site site, void* local, Word enters) {
  if (!running()) return;
  if (enters != 0)
    enter_scope(address_of(local));
  else
    leave_scope(site, address_of(local));
}

void abi::__heddle_release(Site site, void* local) {
  if (running()) end_locals_from(site, address_of(local));
}

void abi::__heddle_unwound(Site site) {
  const Word callers_stack_pointer = address_of(__builtin_dwarf_cfa());
  if (running()) end_abandoned_locals(site, callers_stack_pointer);
}

// Calls.

void abi::__heddle_call_out(const void* callee, const char* name, Argument* arguments, Word count) {
  enter_from_program(calling_site());
  if (running()) call_out(callee, name, {arguments, count});
}

void abi::__heddle_variadic(void* list, Word took_arguments) {
  if (running()) shadow_variadic_arguments(*static_cast<const VariadicList*>(list), took_arguments != 0);
}

// Inputs.

void abi::__heddle_input_value(void* place, Word size, const InputType* type, const char* name,
                               Word is_parameter) {
  if (running())
    make_variable_input({address_of(place), size}, *type, name, static_cast<InputPurpose>(is_parameter));
  else
    std::memset(place, 0, size);
}

void* abi::__heddle_input_array(const void* /*unused*/, Word count, const InputType* type, const char* name,
                                Word is_parameter) {
  return running() ? make_array_input(count, *type, name, is_parameter != 0) : std::calloc(count, type->size);
}

// Control.

void abi::__heddle_block(Site site) {
  if (phase == Phase::native) __atomic_store_n(site, 1, __ATOMIC_RELAXED);
  if (!running()) return;
  if (is_observed(site)) pause_in_set_up(Pause::observed_block);
  // The run may go on under a test that has the hook off.
  if (*site != 0 || !enter_block(site)) return;
  guide_at_block(site_id(site));
  pass_targets(site);
}

Word abi::__heddle_loop(Site site, const void* activation, std::uint32_t flags, const Carried* carried,
                        Word count) {
  enter_from_program(site);
  return running() ? pass_loop_head({site, activation, flags, {carried, count}}) : UINT32_MAX;
}

Word abi::__heddle_counted_loop(Site site, const void* activation, std::uint32_t flags,
                                const Carried* carried, Word count, Word rounds_ahead) {
  enter_from_program(site);
  if (!running()) return index(Rounds::report_none);
  return index(pass_counted_loop_head({site, activation, flags, {carried, count}}, rounds_ahead));
}

void abi::__heddle_tick(Site site) {
  if (running()) spend_step(site);
}
