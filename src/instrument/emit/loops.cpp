#include "instrument/emit/loops.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicsX86.h>

namespace heddle::instrument {
namespace {

/// The values that can affect anything. A count of spins that nobody reads is not among them.
SmallPtrSet<const Value*, 32> live_values(Function& function) {
  SmallVector<const Instruction*> work;
  for (const Instruction& instruction : instructions(function)) {
    if (instruction.isTerminator() || instruction.mayReadOrWriteMemory() || instruction.isIntDivRem())
      work.push_back(&instruction);
  }
  SmallPtrSet<const Value*, 32> live;
  while (!work.empty()) {
    const Instruction* user = work.pop_back_val();
    for (const Value* operand : user->operands()) {
      if (isa<Instruction>(operand) && live.insert(operand).second)
        work.push_back(cast<Instruction>(operand));
    }
  }
  return live;
}

bool may_step(const Instruction& instruction) {
  if (instruction.isAtomic() || instruction.isVolatile()) return true;
  if (const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction))
    return intrinsic->getIntrinsicID() == Intrinsic::x86_sse2_pause;
  return isa<CallBase>(instruction) && !is_marker(&instruction);
}

LoopPlan plan(const Loop& loop, const DominatorTree& dominators, const SmallPtrSetImpl<const Value*>& live) {
  BasicBlock& header = *loop.getHeader();
  LoopPlan result;
  for (PHINode& phi : header.phis()) {
    if (!live.contains(&phi)) continue;
    if (is_counter(phi, loop)) return {};
    result.carried.push_back(&phi);
  }
  if (any_of(loop.blocks(), [](const BasicBlock* block) { return any_of(*block, may_step); }))
    result.flags |= abi::loop_may_step;
  bool first_round_differs = false;
  if (result.carried.size() == 1 && is_retried_expectation(*result.carried.front(), loop, dominators)) {
    result.flags |= abi::loop_retries_exchange;
    first_round_differs = retry_is_weaker(*result.carried.front(), loop, dominators);
    result.carried.clear();
  }
  if (redoes_stores(loop)) result.flags |= abi::loop_redoes_stores;
  Builder builder(&header, header.begin());
  result.is_entry = builder.CreatePHI(builder.getInt1Ty(), 2);
  for (BasicBlock* from : predecessors(&header))
    result.is_entry->addIncoming(builder.getInt1(!loop.contains(from)), from);
  // Then one retry is explored. It stands for the later ones, whose orders are no weaker.
  if (first_round_differs) result.carried.push_back(result.is_entry);
  return result;
}

/// Returns the array of `abi::Carried` and its length.
std::pair<Value*, unsigned> list_carried(Context& context, ArrayRef<PHINode*> phis) {
  Emitter& out = context.out;
  SmallVector<Shadowed> words;
  for (PHINode* phi : phis) {
    for (const auto [value, shadow] : zip(flatten(out, phi), context.shadows.of(phi))) {
      Value* bits = to_bits(out, value);
      for (unsigned low = 0; low < width_of(bits); low += word_bits)
        words.push_back({out.CreateLShr(bits, low), shadow});
    }
  }
  if (words.empty()) return {out.null(), 0};
  Value* list =
      new_buffer(context.function, words.size() * sizeof(abi::Carried), Align(alignof(abi::Carried)));
  for (const auto [i, word] : enumerate(words)) {
    Value* entry = out.at(list, i * sizeof(abi::Carried));
    Value* value = out.CreateZExtOrTrunc(word.value, out.getInt64Ty());
    out.CreateStore(value, out.at(entry, offsetof(abi::Carried, value)));
    Value* shadow = out.CreateZExt(word.shadow, out.getInt64Ty());
    out.CreateStore(shadow, out.at(entry, offsetof(abi::Carried, shadow)));
  }
  return {list, words.size()};
}

/// The first instruction that has a line.
const Instruction& place_of(const BasicBlock& block) {
  const auto has_line = [](const Instruction& at) {
    return !isa<PHINode>(at) && at.getDebugLoc() && at.getDebugLoc().getLine() != 0;
  };
  const auto found = find_if(block, has_line);
  return found != block.end() ? *found : block.back();
}

}  // namespace

Loops::Loops(Function& function, const DominatorTree& dominators, const LoopInfo& loops) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(function, back_edges);
  if (back_edges.empty()) return;
  const auto live = live_values(function);
  for (const Loop* loop : loops.getLoopsInPreorder())
    plans_[loop->getHeader()] = plan(*loop, dominators, live);
  for (BasicBlock& block : function) {
    const auto is_irreducible = [&](const auto& edge) {
      return edge.second == &block && !dominators.dominates(&block, edge.first);
    };
    if (any_of(back_edges, is_irreducible)) plans_[&block] = {};
  }
}

void Loops::tick(Context& context, Value* site) {
  Emitter& out = context.out;
  Value* full = out.getInt32(abi::iterations_per_step);
  if (until_tick_ == nullptr) {
    until_tick_ = new_local(context.function, full->getType(), Align(sizeof(std::uint32_t)));
    Builder(&*after_locals(context.function)).CreateStore(full, until_tick_);
  }
  Value* left = out.CreateSub(out.CreateLoad(full->getType(), until_tick_), out.getInt32(1));
  const auto report = [&] {
    out.call(HEDDLE_HOOK(tick), {site});
    return Values{full};
  };
  out.CreateStore(out.if_rarely(out.CreateIsNull(left), report, left).front(), until_tick_);
}

void Loops::enter_block(Context& context, BasicBlock& block, function_ref<Value*()> activation) {
  const auto found = plans_.find(&block);
  if (found == plans_.end()) return;
  const LoopPlan& loop = found->second;
  Value* site = context.new_site(SiteKind::loop, place_of(block));
  if (loop.is_entry == nullptr) {
    tick(context, site);
  } else {
    report_state(context, site, loop, activation);
  }
}

void Loops::report_state(Context& context, Value* site, const LoopPlan& loop,
                         function_ref<Value*()> activation) {
  Emitter& out = context.out;
  AllocaInst* to_skip = new_local(context.function, out.getInt64Ty(), Align(word_bytes));
  Value* left = out.CreateSelect(loop.is_entry, out.getInt64(0), out.CreateLoad(out.getInt64Ty(), to_skip));
  const auto report = [&] {
    Value* flags =
        out.CreateSelect(loop.is_entry, out.getInt32(loop.flags | abi::loop_entry), out.getInt32(loop.flags));
    const auto [carried, count] = list_carried(context, loop.carried);
    return Values{out.call(HEDDLE_HOOK(loop), {site, activation(), flags, carried, out.getInt64(count)})};
  };
  Value* fewer = out.CreateSub(left, out.getInt64(1));
  out.CreateStore(out.if_rarely(out.CreateIsNull(left), report, fewer).front(), to_skip);
}

}  // namespace heddle::instrument
