#include "instrument/emit/hot_code.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>

#include <map>

#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

/// A nest of loops that is known to make fewer rounds than this is not hot.
constexpr std::uint64_t many_rounds = 1000;

// In instructions before instrumentation. Each takes about a millisecond to optimise.
constexpr unsigned largest_hot_function = 500;
constexpr unsigned least_budget = 500;
/// The budget grows by one instruction for each so many of the module's.
constexpr unsigned instructions_per_hot_one = 12;

/// Null for any other instruction, and for an indirect call.
const Function* callee_of(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  return call != nullptr ? call->getCalledFunction() : nullptr;
}

/// Such a block reports a failure or throws.
bool is_dead_end(const BasicBlock& block) { return isa<UnreachableInst>(block.back()); }

bool may_run_long(const Loop& loop, ScalarEvolution& evolution) {
  std::uint64_t rounds = 1;
  for (const Loop* level = &loop; level != nullptr; level = level->getParentLoop()) {
    const unsigned most = evolution.getSmallConstantMaxTripCount(level);
    const bool is_unknown = most == 0;
    rounds *= most;
    if (is_unknown || rounds >= many_rounds) return true;
  }
  return false;
}

bool calls_itself(const Function& function) {
  return any_of(instructions(function), [&](const Instruction& at) { return callee_of(at) == &function; });
}

}  // namespace

HotCode::HotCode(Module& module) {
  for (Function& function : make_filter_range(module, can_instrument)) add_loops_of(function);
  keep_to_budget(module);
  // The models are compiled only once.
  const bool is_all_hot = is_model(module);
  for (const Function& function : module) {
    if (is_all_hot) extents_.try_emplace(&function, Extent::loops);
    if (function.hasFnAttribute(Attribute::Hot)) extents_[&function] = Extent::whole_function;
  }
}

bool HotCode::only_computes(const Function& function) {
  if (function.isDeclaration()) return false;
  const auto [known, is_new] = only_computes_.try_emplace(&function, true);
  if (!is_new) return known->second;
  const bool answer = all_of(function, [&](const BasicBlock& block) { return only_computes(block); });
  only_computes_[&function] = answer;
  return answer;
}

bool HotCode::only_computes(const BasicBlock& block) {
  const auto computes = [&](const Instruction& at) {
    if (!isa<CallBase>(at) || isa<IntrinsicInst>(at) || is_marker(&at)) return !at.isAtomic();
    const Function* callee = callee_of(at);
    return callee != nullptr && only_computes(*callee);
  };
  return is_dead_end(block) || all_of(block, computes);
}

void HotCode::add_loops_of(Function& function) {
  if (calls_itself(function) && only_computes(function)) {
    for (const BasicBlock& block : function) add_callees_of(block);
    return;
  }
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  SmallVector<Loop*, 4> candidates = loops.getLoopsInPreorder();
  erase_if(candidates, [&](const Loop* loop) {
    return !all_of(loop->blocks(), [&](const BasicBlock* block) { return only_computes(*block); });
  });
  if (candidates.empty()) return;

  const TargetLibraryInfoImpl no_library;
  TargetLibraryInfo library(no_library);
  AssumptionCache assumptions(function);
  ScalarEvolution evolution(function, library, assumptions, dominators, loops);
  for (const Loop* loop : candidates) {
    if (!may_run_long(*loop, evolution)) continue;
    extents_.try_emplace(&function, Extent::loops);
    for (const BasicBlock* block : loop->blocks()) add_callees_of(*block);
  }
}

void HotCode::add_callees_of(const BasicBlock& block) {
  if (is_dead_end(block)) return;
  for (const Instruction& instruction : block) {
    const Function* callee = callee_of(instruction);
    if (callee == nullptr || callee->isDeclaration() || extent_in(*callee) == Extent::whole_function)
      continue;
    extents_[callee] = Extent::whole_function;
    for (const BasicBlock& inner : *callee) add_callees_of(inner);
  }
}

void HotCode::keep_to_budget(Module& module) {
  std::multimap<unsigned, const Function*> by_size;
  for (const Function& function : module) {
    if (extents_.contains(&function)) by_size.emplace(function.getInstructionCount(), &function);
  }
  const unsigned budget = least_budget + module.getInstructionCount() / instructions_per_hot_one;
  unsigned total = 0;
  for (const auto& [size, function] : by_size) {
    total += size;
    if (size > largest_hot_function || total > budget) extents_.erase(function);
  }
}

}  // namespace heddle::instrument
