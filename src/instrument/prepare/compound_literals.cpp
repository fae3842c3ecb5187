// In C, a compound literal lives until the end of its block, but clang gives it no lifetime markers. They are
// added here, by the scopes of the debug information:
//
//   if (!p) { p = &(T){1}; }   =>   if (!p) { lifetime.start(t); t = {1}; p = &t; }
//   return p->x;                    lifetime.end(t); return p->x;
//
// The end comes as late as it can, before the first instruction outside the block that could use the literal.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Dominators.h>

#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

/// Before C99, an `if` or a loop is no block of its own, though it has a scope.
bool is_modern_c(const Function& function) {
  const DISubprogram* program = function.getSubprogram();
  if (program == nullptr) return false;
  const auto language = static_cast<dwarf::SourceLanguage>(program->getUnit()->getSourceLanguage());
  return dwarf::isC(language) && language != dwarf::DW_LANG_C89;
}

/// The use that comes before all others; null if there is none.
Instruction* first_use_of(AllocaInst& literal, const DominatorTree& dominators) {
  Instruction* first = nullptr;
  for (User* user : literal.users()) {
    auto* use = cast<Instruction>(user);
    first = first == nullptr ? use : dominators.findNearestCommonDominator(first, use);
  }
  return first != nullptr && is_contained(first->operands(), &literal) && !isa<PHINode>(first) ? first
                                                                                               : nullptr;
}

/// Whether the instruction could reach a literal through a pointer.
bool may_follow_pointer(const Instruction& instruction) {
  if (const Value* address = getLoadStorePointerOperand(&instruction))
    return !isa<AllocaInst, GlobalValue>(getUnderlyingObject(address));
  return instruction.mayReadOrWriteMemory() && !instruction.isLifetimeStartOrEnd();
}

bool is_outside(Instruction& instruction, const DIScope* block) {
  const DILocation* place = instruction.getDebugLoc();
  if (place == nullptr || place->getLine() == 0 || encloses(block, place->getScope())) return false;
  // The call of a variable's `cleanup` function has the scope around that variable's.
  return none_of(instruction.operands(), [&](Value* operand) {
    const DILocalVariable* variable = isa<AllocaInst>(operand) ? variable_of(operand) : nullptr;
    return variable != nullptr && encloses(block, variable->getScope());
  });
}

/// On each path from `start`, the first instruction outside the block that could use the literal.
SmallVector<Instruction*> ends_after(Instruction& start, const DIScope* block) {
  SmallVector<Instruction*> ends;
  SmallVector<Instruction*> work{&start};
  SmallPtrSet<const BasicBlock*, 16> seen;
  while (!work.empty()) {
    Instruction* at = work.pop_back_val();
    BasicBlock* code = at->getParent();
    while (at != nullptr && !(may_follow_pointer(*at) && is_outside(*at, block))) at = at->getNextNode();
    if (at != nullptr) {
      ends.push_back(at);
      continue;
    }
    for (BasicBlock* next : successors(code)) {
      if (seen.insert(next).second) work.push_back(&next->front());
    }
  }
  return ends;
}

}  // namespace

void mark_compound_literals(Function& function) {
  SmallVector<AllocaInst*, 32> literals = all<AllocaInst>(function);
  erase_if(literals, [](AllocaInst* local) { return !local->getName().starts_with(".compoundliteral"); });
  // A `longjmp` can come back into the block.
  if (literals.empty() || !is_modern_c(function) || function.callsFunctionThatReturnsTwice()) return;
  const DominatorTree dominators(function);
  for (AllocaInst* literal : literals) {
    Instruction* start = first_use_of(*literal, dominators);
    if (start == nullptr || !start->getDebugLoc()) continue;
    const DILocalScope* block = start->getDebugLoc()->getScope()->getNonLexicalBlockFileScope();
    const SmallVector<Instruction*> ends = ends_after(*start, block);
    if (ends.empty()) continue;
    Builder(start).CreateLifetimeStart(literal);
    for (Instruction* end : ends) Builder(end).CreateLifetimeEnd(literal);
  }
}

}  // namespace heddle::instrument
