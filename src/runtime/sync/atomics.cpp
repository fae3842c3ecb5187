#include "runtime/sync/atomics.hpp"

#include <bit>

#include "runtime/memory/access.hpp"
#include "runtime/memory/lines.hpp"
#include "runtime/memory/races.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/memory/symbolic_access.hpp"
#include "runtime/symbolic/decisions.hpp"
#include "runtime/symbolic/inputs.hpp"
#include "runtime/sync/section.hpp"
#include "runtime/sync/sync_point.hpp"
#include "runtime/threads/scheduler.hpp"
#include "runtime/threads/spinning.hpp"

namespace heddle::rt {
namespace {

using abi::Atomic;

constexpr bool acquires(MemoryOrder order) {
  return order == MemoryOrder::acquire || order >= MemoryOrder::acq_rel;
}
constexpr bool releases(MemoryOrder order) { return order >= MemoryOrder::release; }
constexpr bool compares(Atomic operation) {
  return operation == Atomic::compare_exchange || operation == Atomic::compare_exchange_weak;
}

Bits bits_of(abi::Wide wide) { return Bits{wide.high} << 64 | wide.low; }

/// A value with its shadow.
struct Value {
  Bits bits = 0;
  Shadow shadow = 0;

  static Value of(NodeId id) { return {value_of(id), shadow_of(id)}; }
  static Value fresh(abi::Wide wide, Shadow shadow, unsigned width) {
    return shadow == 0 ? Value{bits_of(wide) & mask_of(width)} : of(operand(shadow, 0, width));
  }
  [[nodiscard]] NodeId expression(unsigned width) const { return operand(shadow, bits, width); }
  /// While its thread waited, the run may have been resumed with other inputs.
  [[nodiscard]] Bits present_bits() const {
    return shadow == 0 ? bits : value_of(static_cast<NodeId>(shadow));
  }
};

/// Applies a read-modify-write's operation through `apply(op, a, b)` and `pick(condition, a, b)`.
template <class T, class Apply, class Pick>
T modify(Atomic operation, T old, T given, T all_ones, Apply apply, Pick pick) {
  switch (operation) {
    case Atomic::add: return apply(Op::add, old, given);
    case Atomic::sub: return apply(Op::sub, old, given);
    case Atomic::bit_and: return apply(Op::bit_and, old, given);
    case Atomic::bit_or: return apply(Op::bit_or, old, given);
    case Atomic::bit_xor: return apply(Op::bit_xor, old, given);
    case Atomic::nand: return apply(Op::bit_xor, apply(Op::bit_and, old, given), all_ones);
    case Atomic::max: return pick(apply(Op::slt, old, given), given, old);
    case Atomic::min: return pick(apply(Op::slt, given, old), given, old);
    case Atomic::umax: return pick(apply(Op::ult, old, given), given, old);
    case Atomic::umin: return pick(apply(Op::ult, given, old), given, old);
    case Atomic::fadd: return apply(Op::fadd, old, given);
    case Atomic::fsub: return apply(Op::fsub, old, given);
    default: return given;
  }
}

Value combine(Atomic operation, unsigned width, Value old, Value given) {
  if ((old.shadow | given.shadow) == 0) return {rt::combine(operation, width, old.bits, given.bits)};
  const auto apply = [](Op op, NodeId a, NodeId b) { return make(op, a, b); };
  const NodeId before = old.expression(width);
  const NodeId operand = given.expression(width);
  return Value::of(modify(operation, before, operand, constant(~Bits{0}, width), apply, choice));
}

/// Atomics of different sizes can overlap, so a read learns from each write that began nearby and reaches it.
void learn_from_writes(Range range, Clock& into) {
  const Word first = round_down(range.address, sizeof(Bits));
  for_each_line({first, range.end() - first}, [&](const Line& line, Word bytes) {
    for (Word starts = line.atomic_starts & bytes; starts != 0; starts &= starts - 1) {
      const SyncPoint& point = point_at(line.address + std::countr_zero(starts));
      if (range.overlaps({point.address, point.size})) into.join(point.clock);
    }
  });
}

void order_read(Range range, MemoryOrder order) {
  if (!alone()) learn_from_writes(range, acquires(order) ? current->clock : current->unfenced);
}

/// A read-modify-write carries on the release sequence that it read from. A store starts a new one.
void order_write(Range range, MemoryOrder order, bool continues_sequence) {
  if (alone()) return;
  SyncPoint& point = point_at(range.address);
  line_at(range.address).atomic_starts |= Word{1} << (range.address % layout::line_size);
  // A store in a section may yet be taken back.
  if (!continues_sequence && !in_section() && range.size >= point.size) point.clock.clear();
  point.size = std::max<Word>(point.size, range.size);
  if (releases(order))
    release_into(point.clock);
  else
    point.clock.join(current->fenced);
}

/// The pending compare-exchange of a thread.
struct Comparison {
  Range range;
  Value expected;
  bool spurious;
};

/// One whose outcome depends on inputs counts as a write either way, so that flipping it changes no conflict.
Readiness poll_comparison(Thread& thread) {
  const auto& comparison = *static_cast<const Comparison*>(thread.subject);
  const bool symbolic =
      comparison.expected.shadow != 0 || has_shadow(comparison.range) || settings.semantics.fresh_reads;
  const bool succeeds =
      !comparison.spurious && peek(nullptr, comparison.range) == comparison.expected.present_bits();
  thread.next.kind = succeeds ? EventKind::update : EventKind::read;
  thread.next.access = succeeds || symbolic ? Access::write : Access::read;
  thread.next.flags = Event::attempt | (succeeds ? 0 : Event::failed) |
                      (comparison.expected.shadow != 0 ? Event::expects_symbol : 0) |
                      (comparison.spurious ? Event::spurious : 0);
  return Readiness::ready;
}

class AtomicOperation {
 public:
  AtomicOperation(abi::Site site, Word address, abi::AtomicCall& call)
      : site_(site), range_{address, call.size}, width_(8 * call.size), call_(call) {}

  bool perform() {
    Event& step = begin_step();
    const Value given =
        call_.operation == Atomic::load ? Value{} : Value::fresh(call_.operand, call_.operand_shadow, width_);
    const Object* object = check_bounds(site_, range_, range_.address, use());
    const Value held = {peek(site_, range_), read_shadow(range_)};
    step.before = step.after = static_cast<Word>(held.bits);
    step.expression = static_cast<NodeId>(held.shadow);

    Value old = held;
    if (settings.semantics.fresh_reads && call_.operation != Atomic::store && is_recorded(step))
      old.shadow = index(step.symbol = new_shared_read(step, held.bits, width_));
    call_.old = {static_cast<Word>(old.bits), static_cast<Word>(old.bits >> 64)};
    call_.old_shadow = old.shadow;

    const bool stores = compares(call_.operation) ? matches(old) : call_.operation != Atomic::load;
    const auto order =
        static_cast<MemoryOrder>(stores || !compares(call_.operation) ? call_.order : call_.failure_order);
    step.order = order;
    if (call_.operation != Atomic::store) order_read(range_, order);
    check_for_race(site_, range_, stores ? Touching::atomic_write : Touching::atomic_read, object);
    if (!stores) return note_read(held), false;

    const Value stored = combine(call_.operation, width_, old, given);
    write(held, stored);
    step.after = static_cast<Word>(stored.bits);
    step.stored = static_cast<NodeId>(stored.shadow);
    order_write(range_, order, call_.operation != Atomic::store);
    return true;
  }

 private:
  [[nodiscard]] Use use() const { return call_.operation == Atomic::load ? Use::read : Use::write; }

  Event& begin_step() {
    const auto simple = [&](EventKind kind, Access access) -> Event& {
      Event step = step_on(range_, kind, access);
      step.order = static_cast<MemoryOrder>(call_.order);
      return take_step(site_, step);
    };
    if (call_.operation == Atomic::load) return simple(EventKind::read, Access::read);
    if (call_.operation == Atomic::store) return simple(EventKind::write, Access::write);
    if (!compares(call_.operation)) return simple(EventKind::update, Access::write);

    // Other threads will look at this memory while the step is pending, so it has to be there. Whether
    // it is alive is for the step to find.
    const Object* near = object_before(range_.address);
    if (near == nullptr || !near->contains(range_)) check_bounds(site_, range_, range_.address, Use::write);
    peek(site_, range_);
    comparison_ = {range_, Value::fresh(call_.expected, call_.expected_shadow, width_),
                   call_.operation == Atomic::compare_exchange_weak && choose_spurious(site_)};
    if (comparison_.spurious) note_progress();
    Event step = step_on(range_, EventKind::update, Access::write, Event::attempt);
    step.order = static_cast<MemoryOrder>(call_.order);
    step.expected = static_cast<Word>(comparison_.expected.bits);
    return take_step(site_, step, poll_comparison, &comparison_);
  }

  [[nodiscard]] bool matches(Value old) const {
    if (comparison_.spurious) return false;
    if ((old.shadow | comparison_.expected.shadow) == 0) return old.bits == comparison_.expected.bits;
    const NodeId found = old.expression(width_);
    return decide(site_, make(Op::eq, found, comparison_.expected.expression(width_)), Event::check);
  }

  void note_read(Value held) const {
    const Range low = {range_.address, std::min<Word>(range_.size, sizeof(Word))};
    if (compares(call_.operation)) journal_failed_exchange(low, static_cast<Word>(held.bits));
    if (!journal_is_open()) return;
    for (Word at = range_.address; at < range_.end(); at += low.size)
      journal_read({at, low.size}, static_cast<Word>(peek(site_, {at, low.size})),
                   read_shadow({at, low.size}));
  }

  void write(Value held, Value stored) const {
    if (stored.bits == held.bits && stored.shadow == held.shadow)
      note_read(held);
    else
      note_progress();
    if (in_section()) log_section_write(range_);
    poke(site_, range_, stored.bits);
    write_shadow(range_, stored.shadow);
  }

  abi::Site site_;
  Range range_;
  unsigned width_;
  abi::AtomicCall& call_;
  Comparison comparison_ = {};
};

abi::AtomicCall plain_call(Atomic operation, Range range, Word value, MemoryOrder order) {
  return {.operand = {value, 0},
          .operation = operation,
          .size = static_cast<std::uint8_t>(range.size),
          .order = index(order)};
}

}  // namespace

Bits combine(Atomic operation, unsigned width, Bits old, Bits operand) {
  const auto apply = [size = static_cast<std::uint8_t>(width)](Op op, Bits a, Bits b) {
    return evaluate({op, size, size}, a, b);
  };
  const auto pick = [](Bits condition, Bits a, Bits b) { return condition != 0 ? a : b; };
  return modify(operation, old, operand, mask_of(width), apply, pick);
}

Word atomic_load(abi::Site site, Range range, MemoryOrder order) {
  abi::AtomicCall call = plain_call(Atomic::load, range, 0, order);
  AtomicOperation(site, range.address, call).perform();
  return pin(site, call.old.low, call.old_shadow);
}

void atomic_store(abi::Site site, Range range, Word value, MemoryOrder order) {
  abi::AtomicCall call = plain_call(Atomic::store, range, value, order);
  AtomicOperation(site, range.address, call).perform();
}

}  // namespace heddle::rt

using namespace heddle;
using namespace heddle::rt;

Word abi::__heddle_atomic(Site site, void* address, Shadow address_shadow, AtomicCall* call) {
  if (!running()) return perform_natively(address, *call) ? 1 : 0;
  const Use use = call->operation == Atomic::load ? Use::read : Use::write;
  const Word place = pin_address(site, address_of(address), address_shadow, call->size, use);
  return AtomicOperation(site, place, *call).perform() ? 1 : 0;
}

void abi::__heddle_fence(Site /*site*/, Word order) {
  if (!running()) return __atomic_thread_fence(__ATOMIC_SEQ_CST);
  if (acquires(static_cast<MemoryOrder>(order))) acquire_from(current->unfenced);
  if (releases(static_cast<MemoryOrder>(order))) release_into(current->fenced);
}
