#include "instrument/emit/round_counter.hpp"

#include <llvm/IR/Dominators.h>

#include "instrument/emit/loops.hpp"

namespace heddle::instrument {
namespace {

/// The uses of a count and of its next value, but for those that make the one from the other.
SmallVector<Use*> outside_uses(PHINode& phi, Instruction& next) {
  SmallVector<Use*> uses;
  for (Use& use : concat<Use>(phi.uses(), next.uses()))
    if (use.getUser() != &phi && use.getUser() != &next) uses.push_back(&use);
  return uses;
}

}  // namespace

std::optional<RoundCounter> RoundCounter::of(PHINode& phi, const Loop& loop,
                                             const DominatorTree& dominators) {
  const BasicBlock* latch = loop.getLoopLatch();
  if (latch == nullptr || !phi.getType()->isIntegerTy() || width_of(&phi) > word_bits) return std::nullopt;
  auto* next = dyn_cast<BinaryOperator>(phi.getIncomingValueForBlock(latch));
  if (next == nullptr || next->getOperand(0) != &phi) return std::nullopt;
  const std::int64_t step = constant_step(*next).value_or(0);
  const SmallVector<Use*> uses = outside_uses(phi, *next);
  if (std::abs(step) != 1 || uses.size() != 1) return std::nullopt;

  const Use* use = uses.front();
  if (isa<SExtInst, ZExtInst>(use->getUser()) && use->getUser()->hasOneUse())
    use = &*use->getUser()->use_begin();
  auto* comparison = dyn_cast<ICmpInst>(use->getUser());
  if (comparison == nullptr || width_of(use->get()) > word_bits) return std::nullopt;
  // An inner loop could compare the count with several bounds.
  const auto repeats_comparison = [&](const Loop* inner) { return inner->contains(comparison); };
  if (!loop.contains(comparison) || any_of(loop.getSubLoops(), repeats_comparison)) return std::nullopt;
  if (!dominators.dominates(comparison->getParent(), latch)) return std::nullopt;

  RoundCounter counter;
  counter.phi_ = &phi;
  counter.comparison_ = comparison;
  counter.side_ = use->getOperandNo();
  counter.step_ = step;
  const bool has_fixed_bound = loop.isLoopInvariant(comparison->getOperand(1 - counter.side_));
  // Any other wrap is at least 2^30 rounds away.
  const bool wraps_at_zero = step < 0 && (comparison->isUnsigned() || isa<ZExtInst>(use->get()));
  counter.stays_once_past_ = has_fixed_bound && comparison->isRelational() && !wraps_at_zero;
  return counter;
}

Value* RoundCounter::rounds_ahead(Context& context, Value* is_entry) {
  Emitter& out = context.out;
  ahead_ = new_local(context.function, out.getInt64Ty(), Align(word_bytes));
  return out.CreateSelect(is_entry, out.getInt64(0), out.CreateLoad(out.getInt64Ty(), ahead_));
}

void RoundCounter::skip(Emitter& out, Value* rounds) {
  Value* distance = out.CreateTrunc(rounds, phi_->getType());
  advanced_ = cast<Instruction>(step_ > 0 ? out.CreateAdd(phi_, distance) : out.CreateSub(phi_, distance));
}

void RoundCounter::finish() const {
  if (advanced_ == nullptr) return;
  phi_->replaceUsesWithIf(advanced_, [&](const Use& use) { return use.getUser() != advanced_; });
}

void RoundCounter::note_rounds_ahead(Context& context) const {
  Emitter& out = context.out;
  context.shadows.flush();
  const Shadowed given_count = context.shadows.shadowed(comparison_->getOperand(side_));
  const Shadowed given_bound = context.shadows.shadowed(comparison_->getOperand(1 - side_));
  Value* are_concrete = out.CreateNot(out.any({given_count.shadow, given_bound.shadow}));
  Value* count = out.CreateZExt(given_count.value, out.getInt64Ty());
  Value* bound = out.CreateZExt(given_bound.value, out.getInt64Ty());
  // Between two such numbers nothing overflows, and the sign makes no difference.
  Value* are_small = out.CreateIsNull(out.CreateLShr(out.CreateOr(count, bound), width_of(phi_) - 2));

  const ICmpInst::Predicate test =
      side_ == 0 ? comparison_->getPredicate() : comparison_->getSwappedPredicate();
  const bool holds_below_and_at = ICmpInst::isLE(test) || ICmpInst::isGT(test);
  const bool holds_above_and_at = ICmpInst::isGE(test) || ICmpInst::isLT(test);
  const bool changes_at_bound = !(step_ > 0 ? holds_below_and_at : holds_above_and_at);
  Value* distance = step_ > 0 ? out.CreateSub(bound, count) : out.CreateSub(count, bound);
  Value* rounds = out.CreateSub(distance, out.getInt64(changes_at_bound ? 1 : 0));
  Value* once_past = out.getInt64(stays_once_past_ ? abi::endless_rounds : 0);
  rounds = out.CreateSelect(out.CreateIsNeg(rounds), once_past, rounds);
  out.CreateStore(out.CreateSelect(out.CreateAnd(are_concrete, are_small), rounds, out.getInt64(0)), ahead_);
}

}  // namespace heddle::instrument
