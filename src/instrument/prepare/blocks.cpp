// A block, for the program map, is a run of the user's code that is entered only at its top, and of which a
// thread that enters it reaches every line. So it ends at a branch, and at the end of a line with a call, an
// atomic or a possible crash on it. Each side of a conditional starts a block that nothing else leads to.
//
//   br %c, %if.then, %if.end          br %c, %if.then, %if.end.side, !heddle.site 5
//   if.then:  ...               =>    if.then:      heddle.block(2); ...
//   if.end:   ...                     if.end.side:  heddle.block(3); br %if.end
//                                     if.end:       heddle.block(4); ...
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

bool is_named_for(const Value* value, std::initializer_list<StringRef> prefixes) {
  return any_of(prefixes, [&](StringRef prefix) { return value->getName().starts_with(prefix); });
}

/// The places that a conditional of the source leads to; none for any other terminator. Clang names
/// basic blocks after their statements, which tells them from its own tests for clean-ups, guards and nulls.
SmallVector<BasicBlock*> sides_of(Instruction& end) {
  if (auto* choice = dyn_cast<SwitchInst>(&end)) {
    Value* subject = choice->getCondition();
    SmallVector<BasicBlock*> sides = destinations_of(*choice);
    const auto is_case = [](BasicBlock* side) { return is_named_for(side, {"sw."}); };
    if (isa<Constant>(subject) || is_named_for(subject, {"cleanup.dest"}) || none_of(sides, is_case))
      return {};
    sides.push_back(choice->getDefaultDest());
    return sides;
  }
  auto* branch = dyn_cast<BranchInst>(&end);
  if (branch == nullptr || branch->isUnconditional() || isa<Constant>(branch->getCondition())) return {};
  const SmallVector<BasicBlock*> sides{branch->getSuccessor(0), branch->getSuccessor(1)};
  const auto is_statement = [](BasicBlock* side) {
    return is_named_for(side, {"if.", "for.", "while.", "do.", "land.", "lor.", "cond.", "sw."});
  };
  return sides[0] != sides[1] && any_of(sides, is_statement) ? sides : SmallVector<BasicBlock*>{};
}

bool only_unwinds(const BasicBlock& block) {
  return block.isEHPad() ||
         is_named_for(&block, {"ehcleanup", "eh.resume", "catch.dispatch", "catch.fallthrough"});
}

/// Whether the bytes are sure to lie inside a variable that allows the access.
bool is_safe_access(const Value* address, std::uint64_t size, bool writes, const DataLayout& layout) {
  const auto [base, offset] = split_pointer(address, layout);
  std::uint64_t room = 0;
  if (const auto* local = dyn_cast<AllocaInst>(base); local != nullptr && local->isStaticAlloca())
    room = *local->getAllocationSize(layout);
  if (const auto* global = dyn_cast<GlobalVariable>(base)) {
    if (global->getValueType()->isSized() && !(writes && global->isConstant()))
      room = layout.getTypeAllocSize(global->getValueType());
  }
  return offset <= room && size <= room - offset;
}

bool may_crash(const Instruction& instruction) {
  const DataLayout& layout = instruction.getDataLayout();
  if (const auto* load = dyn_cast<LoadInst>(&instruction))
    return !is_safe_access(load->getPointerOperand(), layout.getTypeStoreSize(load->getType()), false,
                           layout);
  if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
    const std::uint64_t size = layout.getTypeStoreSize(store->getValueOperand()->getType());
    return !is_safe_access(store->getPointerOperand(), size, true, layout);
  }
  if (instruction.isIntDivRem()) {
    const auto* divisor = dyn_cast<ConstantInt>(instruction.getOperand(1));
    return divisor == nullptr || divisor->isZero() || divisor->isMinusOne();
  }
  // This is `memcpy` and its kin, a trap, or an array of variable length, which can overflow the stack.
  return isa<IntrinsicInst>(instruction) && instruction.mayWriteToMemory();
}

bool may_not_return(const Instruction& instruction) {
  const bool is_call = isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction);
  return instruction.isAtomic() || is_call || may_crash(instruction);
}

class BlockMarker {
 public:
  BlockMarker(Function& function, SiteTable& sites) : function_(function), sites_(sites) {}

  SiteId run() {
    for (BasicBlock& block : function_) separate_sides(*block.getTerminator());
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function_)) mark(*block);
    for (BasicBlock& block : function_) connect(block);
    return first_.lookup(&function_.getEntryBlock());
  }

 private:
  /// Where the scan is: in which block, on which line, and whether a thread may have stopped on it.
  struct Position {
    SiteId block = SiteId::none;
    unsigned line = 0;
    bool may_have_stopped = false;
  };

  /// Gives each side of a conditional a basic block with no other predecessor.
  void separate_sides(Instruction& end) {
    if (!sites_.is_user_code(end)) return;
    SmallVector<BasicBlock*> sides = sides_of(end);
    for (BasicBlock*& side : sides) {
      if (side->getUniquePredecessor() == nullptr) {
        side = SplitBlockPredecessors(side, {end.getParent()}, ".side");
        side->getTerminator()->setDebugLoc(end.getDebugLoc());
      }
      is_side_.insert(side);
    }
    if (!sides.empty()) sides_[&end] = sides;
  }

  [[nodiscard]] bool is_code(const Instruction& instruction) const {
    return sites_.is_user_code(instruction) && !isa<PHINode, AllocaInst, UnreachableInst>(instruction) &&
           !instruction.isLifetimeStartOrEnd();
  }

  /// A basic block continues the block of its only predecessor, if that always leads to it.
  Position position_on_entry(BasicBlock& block) {
    BasicBlock* before = block.getUniquePredecessor();
    const bool continues =
        before != nullptr && !is_side_.contains(&block) &&
        (before->getUniqueSuccessor() != nullptr || isa<InvokeInst>(before->getTerminator()));
    return continues ? last_.lookup(before) : Position{};
  }

  /// The block takes its line from `place`, and its marker goes in front of `before`.
  void start_block(Position& position, Instruction& place, Instruction& before) {
    const SiteId site = sites_.add(SiteKind::block, place, SiteId::none);
    if (position.block != SiteId::none) sites_[position.block].successors.push_back(site);
    first_.try_emplace(before.getParent(), site);
    position = {.block = site};
    Builder builder(&before);
    builder.SetCurrentDebugLocation(place.getDebugLoc());
    insert_marker(builder, Marker::block, builder.getVoidTy(), builder.getInt32(index(site)));
  }

  void mark(BasicBlock& block) {
    if (only_unwinds(block)) return;
    Position position = position_on_entry(block);
    if (block.isEntryBlock()) {
      start_block(position, block.front(), *after_locals(function_));
    } else if (is_side_.contains(&block)) {
      const auto code = find_if(block, [&](const Instruction& instruction) { return is_code(instruction); });
      Instruction& place = code != block.end() ? *code : *block.getUniquePredecessor()->getTerminator();
      start_block(position, place, *block.getFirstInsertionPt());
    }
    for (Instruction& instruction : block) {
      if (!is_code(instruction) || is_marker(&instruction)) continue;
      const unsigned line = instruction.getDebugLoc().getLine();
      if (position.block == SiteId::none || (position.may_have_stopped && line != position.line)) {
        start_block(position, instruction, instruction);
      }
      if (line != position.line) add_statement(position.block, *instruction.getDebugLoc());
      position.line = line;
      position.may_have_stopped |= may_not_return(instruction);
    }
    last_[&block] = position;
  }

  void add_statement(SiteId block, const DILocation& location) {
    const auto is_same = [&](std::uint32_t line) {
      return sites_.map().lines[line].line == location.getLine();
    };
    if (none_of(sites_[block].statements, is_same))
      sites_[block].statements.push_back(sites_.line_at(location));
  }

  /// Records the successors of the block that ends `block`, looking through basic blocks that start none.
  void connect(BasicBlock& block) {
    const SiteId from = last_.lookup(&block).block;
    if (from == SiteId::none) return;
    Instruction& end = *block.getTerminator();
    if (sides_.contains(&end)) add_branch(end, from);
    SmallVector<BasicBlock*> work(reverse(SmallVector<BasicBlock*>(successors(&block))));
    SmallPtrSet<BasicBlock*, 8> seen;
    while (!work.empty()) {
      BasicBlock* next = work.pop_back_val();
      if (!seen.insert(next).second) continue;
      const SiteId to = first_.lookup(next);
      if (to == SiteId::none) {
        append_range(work, successors(next));
      } else if (!is_contained(sites_[from].successors, to)) {
        sites_[from].successors.push_back(to);
      }
    }
  }

  void add_branch(Instruction& end, SiteId block) {
    const SiteId site = sites_.add(SiteKind::branch, end, block);
    for (BasicBlock* side : sides_[&end]) sites_[site].successors.push_back(first_.lookup(side));
    Constant* number = ConstantInt::get(Type::getInt32Ty(end.getContext()), index(site));
    end.setMetadata(metadata::site, MDNode::get(end.getContext(), ConstantAsMetadata::get(number)));
  }

  Function& function_;
  SiteTable& sites_;
  DenseMap<Instruction*, SmallVector<BasicBlock*>> sides_;
  SmallPtrSet<BasicBlock*, 16> is_side_;
  /// The first block that starts in each basic block, and the position at each one's end.
  DenseMap<BasicBlock*, SiteId> first_;
  DenseMap<BasicBlock*, Position> last_;
};

}  // namespace

void mark_blocks(Function& function, SiteTable& sites) {
  if (sites.is_user_code(function)) sites.add_function(function, BlockMarker(function, sites).run());
}

}  // namespace heddle::instrument
