// Recognises the loops that spin detection treats specially.
//
//   a counter:           for (i = 0; ...; i++)
//   a retried exchange:  old = load(x); while (!compare_exchange(x, &old, f(old))) {}
//   redone stores:       do { old = load(top); node->next = old; }
//                        while (!compare_exchange(top, &old, node));
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/Dominators.h>

#include "instrument/emit/loops.hpp"

namespace heddle::instrument {
namespace {

/// With 32 bits, a counter then takes at least 2^24 iterations to wrap.
constexpr std::int64_t largest_narrow_step = 256;
constexpr std::int64_t largest_step = std::int64_t{1} << 32;
constexpr unsigned narrowest_counter = 32;
constexpr unsigned deepest_search = 8;

// The two results of `cmpxchg`.
constexpr unsigned seen_value = 0;
constexpr unsigned success_flag = 1;

struct Steps {
  std::int64_t least;
  std::int64_t most;
};

/// How far `value` can be from `counter`, within one iteration.
std::optional<Steps> distance(const Value* value, const PHINode& counter, const Loop& loop, unsigned depth) {
  if (value == &counter) return Steps{0, 0};
  const auto* instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr || depth == deepest_search || !loop.contains(instruction)) return std::nullopt;
  if (const auto* merge = dyn_cast<PHINode>(instruction)) {
    if (merge->getParent() == loop.getHeader()) return std::nullopt;
    Steps range{INT64_MAX, INT64_MIN};
    for (const Value* incoming : merge->incoming_values()) {
      const auto steps = distance(incoming, counter, loop, depth + 1);
      if (!steps) return std::nullopt;
      range = {std::min(range.least, steps->least), std::max(range.most, steps->most)};
    }
    return range;
  }
  const auto step = constant_step(*instruction);
  if (!step) return std::nullopt;
  const auto before = distance(instruction->getOperand(0), counter, loop, depth + 1);
  if (!before) return std::nullopt;
  return Steps{before->least + *step, before->most + *step};
}

Value* without_casts(Value* value) {
  while (isa<BitCastInst, PtrToIntInst, IntToPtrInst>(value)) value = cast<Instruction>(value)->getOperand(0);
  return value;
}

bool reads_exchanged_place(const LoadInst& load, const AtomicCmpXchgInst& exchange) {
  const DataLayout& layout = load.getDataLayout();
  return split_pointer(load.getPointerOperand(), layout) ==
         split_pointer(exchange.getPointerOperand(), layout);
}

/// Whether `value` is an atomic load of the exchanged place that has no other use, and is the last access
/// before the loop.
bool is_fresh_load(Value* value, const BasicBlock& before_loop, const AtomicCmpXchgInst& exchange) {
  while (value != without_casts(value) && value->hasOneUse()) value = cast<Instruction>(value)->getOperand(0);
  auto* load = dyn_cast<LoadInst>(value);
  if (load == nullptr || !load->isAtomic() || !load->hasOneUse() || load->getParent() != &before_loop)
    return false;
  const auto is_harmless = [](const Instruction& at) { return is_marker(&at) || !at.mayReadOrWriteMemory(); };
  return std::all_of(std::next(load->getIterator()), load->getParent()->end(), is_harmless) &&
         reads_exchanged_place(*load, exchange);
}

SmallVector<AtomicCmpXchgInst*> exchanges_in(const Loop& loop) {
  SmallVector<AtomicCmpXchgInst*> exchanges;
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& instruction : *block) {
      if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) exchanges.push_back(exchange);
    }
  }
  return exchanges;
}

/// Whether nothing in the loop but the exchange reads or writes memory.
bool only_exchanges(const Loop& loop, const AtomicCmpXchgInst& exchange) {
  const auto is_harmless = [&](const Instruction& at) {
    return &at == &exchange || is_marker(&at) || !at.mayReadOrWriteMemory();
  };
  return all_of(loop.blocks(), [&](const BasicBlock* block) { return all_of(*block, is_harmless); });
}

/// The plain stores to fixed places with which every iteration begins, before it reads anything but the
/// exchanged place.
SmallVector<const Instruction*> opening_stores(const Loop& loop, const AtomicCmpXchgInst& exchange) {
  const auto is_fixed = [&](const Value* place) {
    return loop.isLoopInvariant(split_pointer(place, exchange.getDataLayout()).base);
  };
  SmallVector<const Instruction*> stores;
  if (!is_fixed(exchange.getPointerOperand())) return stores;
  const BasicBlock* block = loop.getHeader();
  do {
    for (const Instruction& at : *block) {
      const auto* store = dyn_cast<StoreInst>(&at);
      const auto* load = dyn_cast<LoadInst>(&at);
      if (store != nullptr && store->isSimple() && is_fixed(store->getPointerOperand())) {
        stores.push_back(store);
      } else if (load != nullptr) {
        if (load->getType() != exchange.getCompareOperand()->getType() ||
            !reads_exchanged_place(*load, exchange))
          return stores;
      } else if (!is_marker(&at) && (at.mayReadOrWriteMemory() || at.isIntDivRem() || isa<CallBase>(at))) {
        return stores;
      }
    }
    block = block->getSingleSuccessor();
  } while (block != nullptr && block != loop.getHeader() && loop.contains(block) &&
           block->getSinglePredecessor() != nullptr);
  return stores;
}

/// Follows each path from a compare-exchange with a given outcome, to see what it brings back to the header.
class ExchangeWalk {
 public:
  ExchangeWalk(PHINode& expectation, const Loop& loop, AtomicCmpXchgInst& exchange, bool succeeds)
      : expectation_(expectation), loop_(loop), exchange_(exchange), succeeds_(succeeds) {}

  /// Whether success always leaves the loop, or failure always returns to the header with the value seen.
  bool is_retry() { return follow(exchange_.getNextNode(), Known(), 0); }
  /// After `is_retry`: whether some path left the loop.
  [[nodiscard]] bool has_left() const { return has_left_; }

 private:
  /// What values are equal to on the path at hand.
  using Known = SmallDenseMap<Value*, Value*, 16>;

  static Value* resolve(const Known& known, Value* value) {
    Value* found = known.lookup(value);
    return found != nullptr ? found : value;
  }

  [[nodiscard]] bool is_part(const Value* value, unsigned part) const {
    const auto* extract = dyn_cast<ExtractValueInst>(value);
    return extract != nullptr && extract->getAggregateOperand() == &exchange_ &&
           extract->getIndices()[0] == part;
  }

  /// Follows the rest of a basic block, and each edge out of it that the known values allow.
  bool follow(Instruction* at, Known known, unsigned depth) {
    for (; !at->isTerminator(); at = at->getNextNode()) {
      if (is_part(at, success_flag)) known[at] = ConstantInt::getBool(at->getContext(), succeeds_);
      if (!isa<CastInst, CmpInst, BinaryOperator, SelectInst>(at)) continue;
      Values operands;
      for (Value* operand : at->operands()) operands.push_back(resolve(known, operand));
      if (all_of(operands, [](Value* operand) { return isa<Constant>(operand); })) {
        known[at] = simplifyInstructionWithOperands(at, operands, at->getDataLayout());
      }
    }
    SmallVector<BasicBlock*> next(successors(at));
    if (auto* branch = dyn_cast<BranchInst>(at); branch != nullptr && branch->isConditional()) {
      if (auto* way = dyn_cast<ConstantInt>(resolve(known, branch->getCondition())))
        next = {next[way->isOne() ? 0 : 1]};
    } else if (auto* choice = dyn_cast<SwitchInst>(at)) {
      if (auto* way = dyn_cast<ConstantInt>(resolve(known, choice->getCondition())))
        next = {choice->findCaseValue(way)->getCaseSuccessor()};
    }
    return all_of(next, [&](BasicBlock* to) { return follow_edge(*at->getParent(), *to, known, depth + 1); });
  }

  bool follow_edge(BasicBlock& from, BasicBlock& to, const Known& known, unsigned depth) {
    if (!loop_.contains(&to)) {
      has_left_ = true;
      return true;
    }
    if (&to == loop_.getHeader()) {
      Value* brought = resolve(known, without_casts(expectation_.getIncomingValueForBlock(&from)));
      return !succeeds_ && is_part(without_casts(brought), seen_value);
    }
    Known after = known;
    for (PHINode& phi : to.phis()) after[&phi] = resolve(known, phi.getIncomingValueForBlock(&from));
    return depth < deepest_search && follow(to.getFirstNonPHI(), after, depth);
  }

  PHINode& expectation_;
  const Loop& loop_;
  AtomicCmpXchgInst& exchange_;
  bool succeeds_;
  bool has_left_ = false;
};

}  // namespace

std::optional<std::int64_t> constant_step(const Instruction& instruction) {
  APInt step(word_bits, 0);
  if (const auto* part = dyn_cast<GetElementPtrInst>(&instruction)) {
    if (!part->accumulateConstantOffset(part->getDataLayout(), step)) return std::nullopt;
  } else if (instruction.getOpcode() == Instruction::Add || instruction.getOpcode() == Instruction::Sub) {
    const auto* amount = dyn_cast<ConstantInt>(instruction.getOperand(1));
    if (amount == nullptr) return std::nullopt;
    step = instruction.getOpcode() == Instruction::Add ? amount->getValue() : -amount->getValue();
  } else {
    return std::nullopt;
  }
  return step.abs().ule(largest_step) ? std::optional(step.getSExtValue()) : std::nullopt;
}

bool is_counter(const PHINode& phi, const Loop& loop) {
  if (!phi.getType()->isIntOrPtrTy() || width_of(&phi) < narrowest_counter) return false;
  const std::int64_t limit = width_of(&phi) < word_bits ? largest_narrow_step : largest_step;
  bool rises = true;
  bool falls = true;
  for (const auto [value, from] : zip(phi.incoming_values(), phi.blocks())) {
    if (!loop.contains(from)) continue;
    const auto steps = distance(value, phi, loop, 0);
    rises = rises && steps && steps->least > 0 && steps->most <= limit;
    falls = falls && steps && steps->most < 0 && steps->least >= -limit;
  }
  return rises || falls;
}

bool is_retried_expectation(PHINode& phi, const Loop& loop, const DominatorTree& dominators) {
  const SmallVector<AtomicCmpXchgInst*> exchanges = exchanges_in(loop);
  BasicBlock* before = loop.getLoopPreheader();
  if (exchanges.size() != 1 || before == nullptr) return false;
  AtomicCmpXchgInst& exchange = *exchanges.front();
  SmallVector<BasicBlock*> latches;
  loop.getLoopLatches(latches);
  if (without_casts(exchange.getCompareOperand()) != &phi) return false;
  if (!is_fresh_load(phi.getIncomingValueForBlock(before), *before, exchange)) return false;
  const auto follows_exchange = [&](BasicBlock* latch) {
    return dominators.dominates(exchange.getParent(), latch);
  };
  return all_of(latches, follows_exchange) &&
         ExchangeWalk(phi, loop, exchange, /*succeeds=*/true).is_retry() &&
         ExchangeWalk(phi, loop, exchange, /*succeeds=*/false).is_retry();
}

bool retry_is_weaker(PHINode& phi, const Loop& loop, const DominatorTree& dominators) {
  AtomicCmpXchgInst& exchange = *exchanges_in(loop).front();
  const auto& load = *cast<LoadInst>(without_casts(phi.getIncomingValueForBlock(loop.getLoopPreheader())));
  const auto is_as_strong = [&](AtomicOrdering order) {
    return isAtLeastOrStrongerThan(order, load.getOrdering());
  };
  if (is_as_strong(exchange.getFailureOrdering())) return false;
  // An exchange that succeeds makes up for it, if the thread can do nothing else until then.
  if (!is_as_strong(exchange.getSuccessOrdering()) || !only_exchanges(loop, exchange)) return true;
  SmallVector<BasicBlock*> exits;
  loop.getExitingBlocks(exits);
  const auto follows_exchange = [&](BasicBlock* exit) {
    return dominators.dominates(exchange.getParent(), exit);
  };
  ExchangeWalk failure(phi, loop, exchange, /*succeeds=*/false);
  return !all_of(exits, follows_exchange) || !failure.is_retry() || failure.has_left();
}

bool redoes_stores(const Loop& loop) {
  const SmallVector<AtomicCmpXchgInst*> exchanges = exchanges_in(loop);
  if (exchanges.size() != 1) return false;
  const SmallVector<const Instruction*> redone = opening_stores(loop, *exchanges.front());
  const auto has_no_lasting_effect = [&](const Instruction& at) {
    if (is_marker(&at) || &at == exchanges.front() || is_contained(redone, &at)) return true;
    return isa<LoadInst>(at) || !(at.mayWriteToMemory() || isa<CallBase>(at));
  };
  return all_of(loop.blocks(),
                [&](const BasicBlock* block) { return all_of(*block, has_no_lasting_effect); });
}

}  // namespace heddle::instrument
