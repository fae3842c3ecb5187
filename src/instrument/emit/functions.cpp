#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "instrument/emit/branches.hpp"
#include "instrument/emit/calls.hpp"
#include "instrument/emit/emit.hpp"
#include "instrument/emit/expressions.hpp"
#include "instrument/emit/faults.hpp"
#include "instrument/emit/locals.hpp"
#include "instrument/emit/loops.hpp"
#include "instrument/emit/memory.hpp"
#include "instrument/facts/facts.hpp"
#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

SiteId block_of(const Instruction& marker) {
  return static_cast<SiteId>(cast<ConstantInt>(marker.getOperand(0))->getZExtValue());
}

/// The shadows of an invoke's result are read where only that invoke leads.
void give_invokes_own_successors(Function& function) {
  for (InvokeInst* invoke : all<InvokeInst>(function)) {
    BasicBlock* next = invoke->getNormalDest();
    if (next->getSinglePredecessor() == nullptr) next = SplitEdge(invoke->getParent(), next);
    FoldSingleEntryPHINodes(next);
  }
}

/// Inline tests make code quicker to run and slower to compile. Outside loops they pay only in a small
/// function of the user's, which a loop may be calling.
bool is_hot_throughout(Function& function, SiteTable& sites) {
  constexpr unsigned small_function = 40;
  const auto calls_out = [](const Instruction& instruction) {
    const auto* call = dyn_cast<CallBase>(&instruction);
    const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    return callee != nullptr && callee->isDeclaration() && !callee->isIntrinsic() && !is_marker(call) &&
           !callee->doesNotReturn();
  };
  return sites.is_user_code(function) && function.getInstructionCount() <= small_function &&
         none_of(instructions(function), calls_out);
}

class FunctionInstrumenter {
 public:
  FunctionInstrumenter(Function& function, SiteTable& sites, const Callees& callees)
      : dominators_(function),
        loop_info_(dominators_),
        loops_(function, dominators_, loop_info_),
        context_(function, sites),
        calls_(context_, callees),
        locals_(context_) {}

  void run() {
    const SmallVector<Block> blocks = list_blocks();
    enter();
    for (const Block& block : blocks) visit(block);
    context_.shadows.complete_phis();
  }

 private:
  /// A basic block as it was before any was split.
  struct Block {
    BasicBlock* start;
    SmallVector<Instruction*> instructions;
    bool is_hot;
  };

  SmallVector<Block> list_blocks() {
    Function& function = context_.function;
    const bool is_hot = is_hot_throughout(function, context_.sites);
    SmallVector<Block> blocks;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
      auto first = block->isEntryBlock() ? after_locals(function) : block->getFirstInsertionPt();
      blocks.push_back(
          {block, to_vector(make_pointer_range(make_range(first, block->end()))),
           (is_hot || loop_info_.getLoopFor(block) != nullptr) && !isa<UnreachableInst>(block->back())});
    }
    return blocks;
  }

  void enter() {
    Function& function = context_.function;
    const auto first_marker =
        find_if(function.front(), [](Instruction& at) { return is_marker(&at, Marker::block); });
    if (first_marker != function.front().end() && context_.sites.is_user_code(function)) {
      context_.block = block_of(*first_marker);
    } else {
      context_.block = context_.sites.add(SiteKind::block, function.front().front(), SiteId::none);
      context_.sites.add_function(function, context_.block);
    }
    block_on_entry_[&function.front()] = context_.block;
    // A debugger puts its breakpoint after the code that has no line.
    context_.out.SetCurrentDebugLocation(DebugLoc());
    locals_.enter(calls_.enter());
  }

  void visit(const Block& block) {
    Emitter& out = context_.out;
    out.is_hot = block.is_hot;
    context_.block = block_on_entry_.lookup(block.start);
    Instruction* first = block.instructions.front();
    if (is_marker(first, Marker::block)) context_.block = block_of(*first);
    out.SetInsertPoint(first);
    if (block.start->isLandingPad()) calls_.land();
    loops_.enter_block(context_, *block.start, [&] { return calls_.frame(); });
    const SmallVector<BasicBlock*> next(successors(block.instructions.back()));
    for (Instruction* instruction : block.instructions) {
      out.SetInsertPoint(instruction);
      describe_call_flow(*instruction, context_.block, context_.sites);
      visit(*instruction);
    }
    for (BasicBlock* successor : next) block_on_entry_.try_emplace(successor, context_.block);
  }

  void visit(Instruction& instruction) {
    if (instruction.isIntDivRem()) guard_division(instruction);
    if (Expressions::can_express(instruction)) {
      const bool may_overflow = instruction.hasMetadata(note::signed_arithmetic);
      return context_.shadows.add(
          instruction, may_overflow ? context_.new_site(SiteKind::arithmetic, instruction) : nullptr);
    }
    context_.shadows.prepare_for(instruction);
    if (auto* call = dyn_cast<CallBase>(&instruction)) return visit_call(*call);
    if (instruction.isTerminator()) return visit_terminator(instruction);
    if (auto* fence = dyn_cast<FenceInst>(&instruction)) return instrument_fence(context_, *fence);
    if (instruction.isAtomic()) return instrument_atomic(context_, instruction, atomic_scratch());
    if (auto* slot = dyn_cast<AllocaInst>(&instruction)) return locals_.allocate(*slot);
    if (const Value* address = getLoadStorePointerOperand(&instruction)) {
      if (address->getType()->getPointerAddressSpace() != 0)
        return give_up(instruction, "an access through a segment register");
      auto* load = dyn_cast<LoadInst>(&instruction);
      return load != nullptr ? instrument_load(context_, *load)
                             : instrument_store(context_, cast<StoreInst>(instruction));
    }
    context_.concretize_operands(instruction, instruction.getOpcode() == Instruction::FRem
                                                  ? "a floating-point remainder"
                                                  : "arithmetic in long double or another unusual type");
  }

  void guard_division(Instruction& division) {
    const auto* fixed = dyn_cast<ConstantInt>(division.getOperand(1));
    if (fixed != nullptr && !fixed->isZero() && !fixed->isMinusOne()) return;
    Shadows& shadows = context_.shadows;
    shadows.flush();
    const bool is_signed =
        division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem;
    const Term divisor = shadows.term(division.getOperand(1));
    Value* site = context_.new_site(SiteKind::arithmetic, division);
    division.setOperand(
        1, check_division(context_.out, site, is_signed, shadows.term(division.getOperand(0)), divisor));
    shadows.set(division.getOperand(1), divisor.shadow);
  }

  void visit_terminator(Instruction& end) {
    if (auto* branch = dyn_cast<BranchInst>(&end)) return instrument_branch(context_, *branch);
    if (auto* choice = dyn_cast<SwitchInst>(&end)) return instrument_switch(context_, *choice);
    if (isa<IndirectBrInst>(end))
      return end.setOperand(0, context_.pin(context_.new_site(SiteKind::branch, end), end.getOperand(0)));
    if (isa<UnreachableInst>(end)) {
      const auto* before = dyn_cast_or_null<CallBase>(end.getPrevNode());
      if (before != nullptr && before->doesNotReturn()) return;
      report_fault(context_.out, context_.new_site(SiteKind::arithmetic, end), abi::Fault::unreachable);
      context_.out.CreateIntrinsic(Intrinsic::trap, {}, {});
      return;
    }
    locals_.leave(end);
    if (auto* exit = dyn_cast<ReturnInst>(&end)) calls_.leave(*exit);
  }

  void visit_call(CallBase& call) {
    if (is_marker(&call, Marker::block)) {
      context_.block = block_of(call);
      instrument_block(context_, cast<CallInst>(call));
    } else if (is_marker(&call, Marker::undefined)) {
      visit_undefined(call);
    } else if (auto* intrinsic = dyn_cast<IntrinsicInst>(&call)) {
      visit_intrinsic(*intrinsic);
    } else if (call.isInlineAsm()) {
      visit_assembly(call);
    } else {
      calls_.call(call);
    }
  }

  void visit_undefined(CallBase& marker) {
    Emitter& out = context_.out;
    const unsigned width = width_of(&marker);
    Value* fill =
        from_bits(out, out.getInt(APInt::getSplat(alignTo(width, 8), APInt(8, abi::fill))), marker.getType());
    // A constant could have no shadow of its own.
    Value* value = out.CreateFreeze(fill);
    if (width <= max_width) context_.shadows.set(value, out.setting("__heddle_undefined", out.getInt32Ty()));
    replace(marker, value);
  }

  void visit_intrinsic(IntrinsicInst& call) {
    if (auto* bulk = dyn_cast<MemIntrinsic>(&call)) return instrument_bulk(context_, *bulk);
    switch (call.getIntrinsicID()) {
      case Intrinsic::lifetime_start:
      case Intrinsic::lifetime_end: return locals_.mark_scope(call);
      case Intrinsic::stacksave: return locals_.save_stack(call);
      case Intrinsic::stackrestore: return locals_.restore_stack(call);
      case Intrinsic::vastart:
      case Intrinsic::vacopy: return instrument_va_list(context_, call);
      case Intrinsic::vaend: return replace(call, nullptr);
      case Intrinsic::trap:
      case Intrinsic::debugtrap:
      case Intrinsic::ubsantrap:
        return report_fault(context_.out, context_.new_site(SiteKind::arithmetic, call), abi::Fault::trap);
      case Intrinsic::x86_sse2_pause: context_.out.call(HEDDLE_HOOK(yield), {}); return;
      case Intrinsic::x86_sse2_mfence: return add_fence(call, AtomicOrdering::SequentiallyConsistent);
      case Intrinsic::x86_sse2_lfence: return add_fence(call, AtomicOrdering::Acquire);
      case Intrinsic::x86_sse_sfence: return add_fence(call, AtomicOrdering::Release);
      default: return visit_unknown_intrinsic(call);
    }
  }

  void visit_unknown_intrinsic(IntrinsicInst& call) {
    StringRef name = Intrinsic::getBaseName(call.getIntrinsicID());
    name.consume_front("llvm.");
    const std::string what = ("the built-in operation " + name).str();
    const bool has_address =
        any_of(call.args(), [](const Value* argument) { return argument->getType()->isPtrOrPtrVectorTy(); });
    const bool is_unpredictable = name.starts_with("x86.rd") || name == "readcyclecounter";
    if ((has_address && call.mayReadOrWriteMemory()) || is_unpredictable) return give_up(call, what);
    context_.concretize_operands(call, what);
  }

  void visit_assembly(CallBase& call) {
    const auto& code = *cast<InlineAsm>(call.getCalledOperand());
    const bool has_address =
        any_of(call.args(), [](const Value* argument) { return argument->getType()->isPointerTy(); });
    const StringRef text = code.getAsmString();
    if (has_address || text.contains("rdtsc") || text.contains("rdrand") || text.contains("%rip"))
      return give_up(call, "inline assembly");
    context_.concretize_operands(call, "inline assembly");
  }

  /// For an instruction that runs as it is, with effects that heddle does not see.
  void give_up(Instruction& instruction, StringRef what) {
    context_.out.call(HEDDLE_HOOK(unsupported),
                      {context_.new_site(SiteKind::arithmetic, instruction), context_.out.text(what)});
    context_.concretize_operands(instruction, what);
  }

  void add_fence(Instruction& place, AtomicOrdering order) {
    instrument_fence(context_, *context_.out.CreateFence(order));
    replace(place, nullptr);
  }

  Value* atomic_scratch() {
    if (atomic_scratch_ == nullptr) {
      atomic_scratch_ = new_local(
          context_.function, ArrayType::get(context_.out.getInt8Ty(), sizeof(abi::AtomicCall)), Align(16));
    }
    return atomic_scratch_;
  }

  DominatorTree dominators_;
  LoopInfo loop_info_;
  Loops loops_;
  Context context_;
  Calls calls_;
  Locals locals_;
  DenseMap<BasicBlock*, SiteId> block_on_entry_;
  Value* atomic_scratch_ = nullptr;
};

/// Sixteen bytes, so that the entry keeps its alignment.
void mark_as_instrumented(Function& function) {
  constexpr std::uint32_t breakpoints = 0xcccc'cccc;
  const std::array prefix{breakpoints, breakpoints, breakpoints, abi::function_mark};
  function.setPrefixData(ConstantDataArray::get(function.getContext(), prefix));
}

}  // namespace

void instrument_functions(Module& module, SiteTable& sites) {
  const Callees callees(module);
  for (Function* function : to_vector(make_pointer_range(make_filter_range(module, can_instrument)))) {
    give_invokes_own_successors(*function);
    prepare_locals(*function, sites);
    FunctionInstrumenter(*function, sites, callees).run();
    if (!callees.is_private(function)) mark_as_instrumented(*function);
  }
}

}  // namespace heddle::instrument
