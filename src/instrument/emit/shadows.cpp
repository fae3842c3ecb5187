#include "instrument/emit/shadows.hpp"

#include "instrument/emit/expressions.hpp"
#include "instrument/emit/faults.hpp"

namespace heddle::instrument {
namespace {

/// Bounds how many values a batch keeps alive for its slow path.
constexpr unsigned longest_batch = 48;
/// In cold code, a batch this short calls the runtime without a test.
constexpr unsigned short_batch = 2;

SmallPtrSet<const Value*, 32> reachable_by_inputs(Function& function) {
  SmallVector<const Value*> work(make_pointer_range(function.args()));
  for (const Instruction& instruction : instructions(function)) {
    if (isa<LoadInst, CallBase, AtomicRMWInst, AtomicCmpXchgInst>(instruction)) work.push_back(&instruction);
  }
  SmallPtrSet<const Value*, 32> reached;
  while (!work.empty()) {
    const Value* value = work.pop_back_val();
    if (reached.insert(value).second) append_range(work, value->users());
  }
  return reached;
}

bool uses_floats(const Instruction* instruction) {
  return instruction->getType()->isFloatingPointTy() ||
         instruction->getOperand(0)->getType()->isFloatingPointTy();
}

}  // namespace

Shadows::Shadows(Function& function, Emitter& emitter) : emitter_(emitter) {
  const auto reachable = reachable_by_inputs(function);
  for (PHINode* phi : all<PHINode>(function)) {
    if (!reachable.contains(phi)) continue;
    phis_.push_back(phi);
    Values& shadows = shadows_[phi];
    shadows.resize(scalar_types(phi->getType()).size());
    for (Value*& shadow : shadows) shadow = PHINode::Create(emitter.getInt32Ty(), 2, "", phi->getIterator());
  }
}

Values Shadows::of(Value* value) {
  const auto found = shadows_.find(value);
  if (found != shadows_.end()) return found->second;
  return Values(scalar_types(value->getType()).size(), emitter_.no_shadow());
}

void Shadows::set(Value* value, ArrayRef<Value*> shadows) {
  if (!all_of(shadows, Emitter::is_zero)) shadows_[value] = Values(shadows);
}

bool Shadows::is_deferred(Value* value) const {
  return isa<Instruction>(value) && deferred_.contains(cast<Instruction>(value));
}

bool Shadows::uses_deferred_value(const Instruction& instruction) const {
  return any_of(instruction.operands(), [&](Value* operand) { return is_deferred(operand); });
}

void Shadows::add(Instruction& instruction, Value* overflow_site) {
  if (deferred_.size() == longest_batch) flush();
  if (overflow_site != nullptr) {
    overflow_checks_.emplace_back(&instruction, overflow_site);
  } else if (!uses_deferred_value(instruction)) {
    if (none_of(instruction.operands(), [&](Value* operand) { return shadows_.contains(operand); })) return;
    if (Expressions::only_moves(instruction)) {
      Expressions expressions(emitter_);
      for (Value* operand : instruction.operands()) expressions.assume(operand, of(operand));
      set(&instruction, expressions.shadows_of(&instruction));
      return;
    }
  }
  deferred_.insert(&instruction);
}

void Shadows::prepare_for(const Instruction& instruction) {
  // An overflow must be reported before anything that depends on its having been reached.
  const bool could_hide_overflow = !overflow_checks_.empty() && instruction.mayHaveSideEffects();
  // The runtime checks the floating-point mode as it makes an expression, and a call may change the mode.
  const bool could_hide_mode =
      isa<CallBase>(instruction) && !is_marker(&instruction) && any_of(deferred_, uses_floats);
  if (instruction.isTerminator() || could_hide_overflow || could_hide_mode ||
      uses_deferred_value(instruction))
    flush();
}

SmallVector<Instruction*> Shadows::deferred_values_in_use() {
  const auto is_outside = [&](User* user) { return !is_deferred(user); };
  return SmallVector<Instruction*>(
      make_filter_range(deferred_, [&](Instruction* value) { return any_of(value->users(), is_outside); }));
}

void Shadows::flush() {
  if (deferred_.empty()) return;
  const SmallVector<Instruction*> wanted = deferred_values_in_use();
  Expressions expressions(emitter_);
  Values inputs;
  for (Instruction* instruction : deferred_) {
    for (Value* operand : instruction->operands()) {
      if (is_deferred(operand)) continue;
      expressions.assume(operand, of(operand));
      inputs.append(of(operand));
    }
  }
  Values zeros;
  for (Instruction* value : wanted) zeros.append(of(value));
  const auto build = [&] {
    Values built;
    for (Instruction* value : wanted) built.append(expressions.shadows_of(value));
    for (const auto& [operation, site] : overflow_checks_) {
      const Shadowed a = expressions.shadowed(operation->getOperand(0));
      const Shadowed b = expressions.shadowed(operation->getOperand(1));
      check_overflow(emitter_, site, *cast<BinaryOperator>(operation), a, b);
    }
    return built;
  };
  Value* has_work = emitter_.getTrue();
  if (emitter_.is_hot || deferred_.size() > short_batch) {
    if (!overflow_checks_.empty())
      inputs.push_back(emitter_.CreateZExt(overflow_setting(emitter_), emitter_.getInt32Ty()));
    has_work = emitter_.any(inputs);
  }
  const Values results = emitter_.if_rarely(has_work, build, zeros);
  ArrayRef<Value*> rest = results;
  for (Instruction* value : wanted) {
    const std::size_t count = scalar_types(value->getType()).size();
    set(value, rest.take_front(count));
    rest = rest.drop_front(count);
  }
  deferred_.clear();
  overflow_checks_.clear();
}

void Shadows::complete_phis() {
  for (PHINode* phi : phis_) {
    for (const auto [value, block] : zip(phi->incoming_values(), phi->blocks())) {
      for (const auto [merged, incoming] : zip(of(phi), of(value)))
        cast<PHINode>(merged)->addIncoming(incoming, block);
    }
  }
}

}  // namespace heddle::instrument
