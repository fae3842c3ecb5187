#include "runtime/sync/atomics.hpp"

#include "runtime/access/input_graph.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/schedule/perform.hpp"
#include "runtime/symbolic/decisions.hpp"

namespace heddle::rt::inline sync {
namespace {

using abi::Atomic;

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

Value combine_values(Atomic operation, unsigned width, Value old, Value given) {
  if ((old.shadow | given.shadow) == 0) return {combine(operation, width, old.bits, given.bits)};
  const auto apply = [](Op op, NodeId a, NodeId b) { return make(op, a, b); };
  const NodeId before = old.expression(width);
  const NodeId operand = given.expression(width);
  return Value::of(modify(operation, before, operand, constant(~Bits{0}, width), apply, choice));
}

/// The pending compare-exchange of a thread.
struct Comparison {
  Range range;
  Value expected;
  bool is_spurious;
};

/// An exchange whose outcome depends on inputs counts as a write either way, so that flipping the outcome
/// changes no conflict.
void set_outcome(Event& step, bool succeeds, bool is_symbolic) {
  step.kind = succeeds ? EventKind::update : EventKind::read;
  step.access = succeeds || is_symbolic ? Access::write : Access::read;
  step.flags &= ~(Event::failed | Event::expects_symbol);
  if (!succeeds) step.flags |= Event::failed;
}

Readiness poll_comparison(const Condition& condition, Event& pending) {
  const auto& [range, expected, is_spurious] = *static_cast<const Comparison*>(condition.subject);
  const bool is_symbolic = expected.shadow != 0 || has_shadow(range) || semantics().fresh_reads;
  // While the thread waited, the run may have been resumed with other inputs.
  const Bits wanted = expected.shadow == 0 ? expected.bits : value_of(static_cast<NodeId>(expected.shadow));
  const bool succeeds = !is_spurious && peek(nullptr, range) == wanted;
  set_outcome(pending, succeeds, is_symbolic);
  if (expected.shadow != 0) pending.flags |= Event::expects_symbol;
  if (is_spurious) pending.flags |= Event::spurious;
  return Readiness::ready;
}

void correct_outcome(Event& step, bool succeeds, bool is_decided) {
  const std::uint16_t expects_symbol = step.flags & Event::expects_symbol;
  set_outcome(step, succeeds, is_decided);
  step.flags |= expects_symbol;
  if (is_decided) step.flags |= Event::decides;
}

class AtomicOperation {
 public:
  AtomicOperation(abi::Site site, Word address, abi::AtomicCall& call)
      : site_(site), range_{address, call.size}, width_(8 * call.size), call_(call) {}

  void load() {
    perform(site_, effect(EventKind::read, Mode::read), [&](Operation& operation) { read(operation); });
  }

  void store() {
    perform(site_, effect(EventKind::write, Mode::write),
            [&](Operation& operation) { operation.write(given()); });
  }

  void update() {
    perform(site_, effect(EventKind::update, Mode::update), [&](Operation& operation) {
      const Value operand = given();
      const Value old = read(operation);
      operation.write(combine_values(call_.operation, width_, old, operand));
    });
  }

  bool compare_exchange() {
    const Comparison comparison = prepare_comparison();
    Effect attempt = effect(EventKind::update, Mode::update);
    attempt.is_attempt = true;
    attempt.failure_order = static_cast<MemoryOrder>(call_.failure_order);
    attempt.enabled_when = {poll_comparison, &comparison};
    attempt.expected = comparison.expected.word();
    return perform(site_, attempt, [&](Operation& operation) {
      const Value replacement = given();
      const std::uint32_t events = recorded().events.size;
      const bool succeeds = matches(read(operation), comparison);
      // The step may have read another write than the last, by which its outcome was foretold.
      if (operation.event().has(Event::on_cell))
        correct_outcome(operation.event(), succeeds, recorded().events.size != events);
      if (succeeds)
        operation.write(replacement);
      else
        operation.fail();
    });
  }

 private:
  [[nodiscard]] HEDDLE_INLINE Effect effect(EventKind kind, Mode mode) const {
    return {.kind = kind,
            .accesses = {Use{{Space::memory, range_}, mode, static_cast<MemoryOrder>(call_.order)}}};
  }

  [[nodiscard]] Value given() const {
    return Value::from_register(bits_of(call_.operand), call_.operand_shadow, width_);
  }

  HEDDLE_INLINE Value read(Operation& operation) const {
    const Value old = operation.read();
    call_.old = halves_of(old.bits);
    call_.old_shadow = old.shadow;
    return old;
  }

  [[nodiscard]] Comparison prepare_comparison() const {
    // Other threads will look at this memory while the step is pending, so it has to be there. Whether it is
    // alive is for the step to find.
    const Object* near = object_before(range_.address);
    if (near == nullptr || !near->contains(range_))
      check_bounds(site_, range_, range_.address, Access::write);
    probe(site_, range_.address);
    const Value expected = Value::from_register(bits_of(call_.expected), call_.expected_shadow, width_);
    const bool is_spurious = call_.operation == Atomic::compare_exchange_weak && choose_spurious(site_);
    if (is_spurious) note_progress();
    return {range_, expected, is_spurious};
  }

  [[nodiscard]] bool matches(Value old, const Comparison& comparison) const {
    if (comparison.is_spurious) return false;
    if ((old.shadow | comparison.expected.shadow) == 0) return old.bits == comparison.expected.bits;
    const NodeId found = old.expression(width_);
    return decide(site_, make(Op::eq, found, comparison.expected.expression(width_)), Event::check);
  }

  abi::Site site_;
  Range range_;
  unsigned width_;
  abi::AtomicCall& call_;
};

abi::AtomicCall plain_call(Atomic operation, Range range, Word value, MemoryOrder order) {
  return {.operand = {value, 0},
          .operation = operation,
          .size = static_cast<std::uint8_t>(range.size),
          .order = index(order)};
}

}  // namespace

bool perform_atomic(abi::Site site, Word address, abi::AtomicCall& call) {
  HEDDLE_CHECK(call.order != index(MemoryOrder::plain));
  AtomicOperation operation(site, address, call);
  if (compares(call.operation)) return operation.compare_exchange();
  if (call.operation == Atomic::load)
    operation.load();
  else if (call.operation == Atomic::store)
    operation.store();
  else
    operation.update();
  return call.operation != Atomic::load;
}

void perform_fence(abi::Site site, MemoryOrder order) {
  const bool is_step = semantics().memory_model == MemoryModel::c11 && !in_section();
  Effect effect = {.kind = EventKind::fence,
                   .visibility = is_step ? Visibility::always : Visibility::never,
                   .order = order};
  if (acquires(order)) effect.acquires = {id_of(clocks_of(current()).unfenced)};
  if (releases(order)) effect.releases = {id_of(clocks_of(current()).fenced)};
  perform(site, effect);
}

Word atomic_load(abi::Site site, Range range, MemoryOrder order) {
  abi::AtomicCall call = plain_call(Atomic::load, range, 0, order);
  perform_atomic(site, range.address, call);
  return concretise(site, Value{call.old.low, call.old_shadow});
}

void atomic_store(abi::Site site, Range range, Word value, MemoryOrder order) {
  abi::AtomicCall call = plain_call(Atomic::store, range, value, order);
  perform_atomic(site, range.address, call);
}

Bits combine(Atomic operation, unsigned width, Bits old, Bits operand) {
  const auto apply = [size = static_cast<std::uint8_t>(width)](Op op, Bits a, Bits b) {
    return evaluate({op, size, size}, a, b);
  };
  const auto pick = [](Bits condition, Bits a, Bits b) { return condition != 0 ? a : b; };
  return modify(operation, old, operand, mask_of(width), apply, pick);
}

}  // namespace heddle::rt::inline sync
