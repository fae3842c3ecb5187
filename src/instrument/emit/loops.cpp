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
  const bool takes_steps =
      any_of(loop.blocks(), [](const BasicBlock* block) { return any_of(*block, may_step); });
  if (takes_steps) result.flags |= abi::loop_may_step;
  for (PHINode& phi : header.phis()) {
    if (!live.contains(&phi)) continue;
    if (!is_counter(phi, loop)) {
      result.carried.push_back(&phi);
      continue;
    }
    if (result.counter || !takes_steps) return {};
    result.counter = RoundCounter::of(phi, loop, dominators);
    if (!result.counter) return {};
  }
  Builder builder(&header, header.begin());
  result.is_entry = builder.CreatePHI(builder.getInt1Ty(), 2);
  for (BasicBlock* from : predecessors(&header))
    result.is_entry->addIncoming(builder.getInt1(!loop.contains(from)), from);
  if (result.counter) return result;

  bool first_round_differs = false;
  if (result.carried.size() == 1 && is_retried_expectation(*result.carried.front(), loop, dominators)) {
    result.flags |= abi::loop_retries_exchange;
    first_round_differs = retry_is_weaker(*result.carried.front(), loop, dominators);
    result.carried.clear();
  }
  if (redoes_stores(loop)) result.flags |= abi::loop_redoes_stores;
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

Value* flags_at_head(Emitter& out, const LoopPlan& loop) {
  return out.CreateSelect(loop.is_entry, out.getInt32(loop.flags | abi::loop_entry),
                          out.getInt32(loop.flags));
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
  for (const auto& [header, loop] : plans_)
    if (loop.counter) comparisons_[loop.counter->comparison()] = header;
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
  LoopPlan& loop = found->second;
  Value* site = context.new_site(SiteKind::loop, place_of(block));
  if (loop.is_entry != nullptr && !loop.counter) {
    report_state(context, site, loop, activation);
    return;
  }
  tick(context, site);
  if (loop.counter) offer_rounds(context, site, loop, activation);
}

void Loops::prepare_for(Context& context, const Instruction& instruction) const {
  if (BasicBlock* header = comparisons_.lookup(&instruction))
    plans_.find(header)->second.counter->note_rounds_ahead(context);
}

void Loops::finish() const {
  for (const auto& [header, loop] : plans_)
    if (loop.counter) loop.counter->finish();
}

void Loops::offer_rounds(Context& context, Value* site, LoopPlan& loop, function_ref<Value*()> activation) {
  Emitter& out = context.out;
  const auto word_for = [&](abi::Rounds wish) { return out.getInt64(index(wish)); };
  AllocaInst* last_wish = new_local(context.function, out.getInt64Ty(), Align(word_bytes));
  Value* wish = out.CreateSelect(loop.is_entry, word_for(abi::Rounds::report_next),
                                 out.CreateLoad(out.getInt64Ty(), last_wish));
  Value* ahead = loop.counter->rounds_ahead(context, loop.is_entry);
  const auto report = [&] {
    Value* flags = flags_at_head(out, loop);
    const auto [carried, count] = list_carried(context, loop.carried);
    return Values{out.call(HEDDLE_HOOK(counted_loop),
                           {site, activation(), flags, carried, out.getInt64(count), ahead})};
  };
  wish = out.if_rarely(out.CreateICmpNE(wish, word_for(abi::Rounds::report_none)), report, wish).front();
  out.CreateStore(wish, last_wish);
  Value* skips = out.CreateICmpEQ(wish, word_for(abi::Rounds::skip));
  loop.counter->skip(out, out.CreateSelect(skips, ahead, out.getInt64(0)));
}

void Loops::report_state(Context& context, Value* site, const LoopPlan& loop,
                         function_ref<Value*()> activation) {
  Emitter& out = context.out;
  AllocaInst* to_skip = new_local(context.function, out.getInt64Ty(), Align(word_bytes));
  Value* left = out.CreateSelect(loop.is_entry, out.getInt64(0), out.CreateLoad(out.getInt64Ty(), to_skip));
  const auto report = [&] {
    Value* flags = flags_at_head(out, loop);
    const auto [carried, count] = list_carried(context, loop.carried);
    return Values{out.call(HEDDLE_HOOK(loop), {site, activation(), flags, carried, out.getInt64(count)})};
  };
  Value* fewer = out.CreateSub(left, out.getInt64(1));
  out.CreateStore(out.if_rarely(out.CreateIsNull(left), report, fewer).front(), to_skip);
}

}  // namespace heddle::instrument
