// Walks each function in reverse post-order, and hands each instruction to the part for its kind.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "instrument/emit/addresses.hpp"
#include "instrument/emit/branches.hpp"
#include "instrument/emit/calls.hpp"
#include "instrument/emit/cold_code.hpp"
#include "instrument/emit/emit.hpp"
#include "instrument/emit/expressions.hpp"
#include "instrument/emit/faults.hpp"
#include "instrument/emit/held_pointers.hpp"
#include "instrument/emit/hot_code.hpp"
#include "instrument/emit/locals.hpp"
#include "instrument/emit/loops.hpp"
#include "instrument/emit/memory.hpp"
#include "instrument/facts/facts.hpp"
#include "instrument/prepare/prepare.hpp"
#include "runtime/abi.hpp"

namespace heddle::instrument {
namespace {

/// The shadows of an invoke's result must be read in a basic block that only the invoke leads to.
void give_invokes_own_successors(Function& function) {
  for (InvokeInst* invoke : all<InvokeInst>(function)) {
    BasicBlock* next = invoke->getNormalDest();
    if (next->getSinglePredecessor() == nullptr) next = SplitEdge(invoke->getParent(), next);
    FoldSingleEntryPHINodes(next);
  }
}

class FunctionInstrumenter {
 public:
  FunctionInstrumenter(Function& function, SiteTable& sites, const Callees& callees)
      : dominators_(function),
        loop_info_(dominators_),
        held_pointers_(function, loop_info_),
        loops_(function, dominators_, loop_info_),
        context_(function, sites),
        calls_(context_, callees),
        locals_(context_) {}

  void run(HotCode::Extent hot) {
    const SmallVector<Block> blocks = list_blocks(hot);
    enter();
    for (const Block& block : blocks) visit(block);
    context_.shadows.complete_phis();
    loops_.finish();
    held_pointers_.finish(context_.sites, calls_);
    locals_.finish();
  }

 private:
  /// A basic block as it was before any was split.
  struct Block {
    BasicBlock* start;
    SmallVector<Instruction*> instructions;
    bool is_hot;
  };

  SmallVector<Block> list_blocks(HotCode::Extent hot) {
    Function& function = context_.function;
    SmallVector<Block> blocks;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
      auto first = block->isEntryBlock() ? after_locals(function) : block->getFirstInsertionPt();
      const bool is_in_loop = loop_info_.getLoopFor(block) != nullptr;
      const bool is_hot =
          hot == HotCode::Extent::whole_function || (hot == HotCode::Extent::loops && is_in_loop);
      const bool is_dead_end = isa<UnreachableInst>(block->back());
      blocks.push_back({.start = block,
                        .instructions = to_vector(make_pointer_range(make_range(first, block->end()))),
                        .is_hot = is_hot && !is_dead_end});
    }
    return blocks;
  }

  void enter() {
    Function& function = context_.function;
    const auto first_marker =
        find_if(function.front(), [](Instruction& at) { return is_marker(&at, Marker::block); });
    if (first_marker != function.front().end() && context_.sites.is_user_code(function)) {
      context_.block = marked_block(*first_marker);
    } else {
      context_.block = context_.sites.add(SiteKind::block, function.front().front(), SiteId::none);
      context_.sites.add_function(function, context_.block);
    }
    block_on_entry_[&function.front()] = context_.block;
    // A debugger puts its breakpoint after the code that has no line.
    context_.out.SetCurrentDebugLocation(DebugLoc());
    const Values copy_sources = calls_.enter();
    locals_.enter(copy_sources);
  }

  void visit(const Block& block) {
    Emitter& out = context_.out;
    out.is_hot = block.is_hot;
    context_.block = block_on_entry_.lookup(block.start);
    Instruction* first = block.instructions.front();
    if (is_marker(first, Marker::block)) context_.block = marked_block(*first);
    out.SetInsertPoint(first);
    if (const LandingPadInst* pad = block.start->getLandingPadInst()) {
      calls_.land();
      locals_.land(*pad);
    }
    loops_.enter_block(context_, *block.start, [&] { return calls_.frame(); });
    const SmallVector<BasicBlock*> next(successors(block.instructions.back()));
    for (Instruction* instruction : block.instructions) {
      out.SetInsertPoint(instruction);
      describe_call_flow(*instruction, context_.block, context_.sites);
      loops_.prepare_for(context_, *instruction);
      visit(*instruction);
    }
    for (BasicBlock* successor : next) block_on_entry_.try_emplace(successor, context_.block);
  }

  void visit(Instruction& instruction) {
    instrument_address_use(context_.out, instruction);
    if (instruction.isIntDivRem()) guard_division(instruction);
    if (context_.fields.contains(&instruction)) {
      context_.shadows.prepare_for(instruction);
      return;
    }
    if (Expressions::can_express(instruction)) {
      const bool may_overflow = instruction.hasMetadata(metadata::signed_arithmetic);
      Value* overflow_site = may_overflow ? context_.new_site(SiteKind::arithmetic, instruction) : nullptr;
      context_.shadows.add(instruction, overflow_site);
      return;
    }
    context_.shadows.prepare_for(instruction);
    if (auto* call = dyn_cast<CallBase>(&instruction)) {
      visit_call(*call);
    } else if (instruction.isTerminator()) {
      visit_terminator(instruction);
    } else if (auto* fence = dyn_cast<FenceInst>(&instruction)) {
      instrument_fence(context_, *fence);
    } else if (instruction.isAtomic()) {
      instrument_atomic(context_, instruction, atomic_scratch());
    } else if (auto* slot = dyn_cast<AllocaInst>(&instruction)) {
      locals_.allocate(*slot);
    } else if (isa<LoadInst, StoreInst>(instruction)) {
      visit_access(instruction);
    } else if (instruction.getOpcode() == Instruction::FRem) {
      context_.concretize_operands(instruction, "a floating-point remainder");
    } else {
      context_.concretize_operands(instruction, "arithmetic in long double or another unusual type");
    }
  }

  void visit_access(Instruction& access) {
    if (getLoadStoreAddressSpace(&access) != 0) {
      constexpr StringLiteral what = "an access through a segment register";
      report_unsupported(access, what);
      context_.concretize_operands(access, what);
    } else if (auto* load = dyn_cast<LoadInst>(&access)) {
      instrument_load(context_, *load);
    } else {
      instrument_store(context_, cast<StoreInst>(access));
    }
  }

  void guard_division(Instruction& division) {
    const auto* fixed = dyn_cast<ConstantInt>(division.getOperand(1));
    if (fixed != nullptr && !fixed->isZero() && !fixed->isMinusOne()) return;
    Shadows& shadows = context_.shadows;
    shadows.flush();
    const bool is_signed =
        division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem;
    const Shadowed divisor = shadows.shadowed(division.getOperand(1));
    Value* site = context_.new_site(SiteKind::arithmetic, division);
    const Shadowed dividend = shadows.shadowed(division.getOperand(0));
    Value* safe_divisor = check_division(context_.out, site, is_signed, dividend, divisor);
    division.setOperand(1, safe_divisor);
    shadows.set(safe_divisor, divisor.shadow);
  }

  void visit_terminator(Instruction& end) {
    if (auto* branch = dyn_cast<BranchInst>(&end)) {
      instrument_branch(context_, *branch);
    } else if (auto* choice = dyn_cast<SwitchInst>(&end)) {
      instrument_switch(context_, *choice);
    } else if (auto* jump = dyn_cast<IndirectBrInst>(&end)) {
      Value* site = context_.new_site(SiteKind::branch, end);
      jump->setAddress(context_.concretize_exhaustively(site, jump->getAddress()));
    } else if (isa<UnreachableInst>(end)) {
      visit_unreachable(end);
    } else {
      locals_.leave(end);
      if (auto* exit = dyn_cast<ReturnInst>(&end)) calls_.leave(*exit);
    }
  }

  void visit_unreachable(Instruction& end) {
    const auto* before = dyn_cast_or_null<CallBase>(end.getPrevNode());
    if (before != nullptr && before->doesNotReturn()) return;
    report_fault(context_.out, context_.new_site(SiteKind::arithmetic, end), abi::Fault::unreachable);
    context_.out.CreateIntrinsic(Intrinsic::trap, {}, {});
  }

  void visit_call(CallBase& call) {
    if (is_marker(&call, Marker::block)) {
      context_.block = marked_block(call);
      instrument_block(context_, cast<CallInst>(call));
    } else if (is_marker(&call, Marker::undefined)) {
      visit_undefined(call);
    } else if (is_marker(&call)) {
      visit_check(call);
    } else if (auto* bulk = dyn_cast<MemIntrinsic>(&call)) {
      instrument_bulk(context_, *bulk);
    } else if (auto* intrinsic = dyn_cast<IntrinsicInst>(&call)) {
      visit_intrinsic(*intrinsic);
    } else if (call.isInlineAsm()) {
      visit_assembly(call);
    } else {
      const SiteId site = calls_.call(call);
      held_pointers_.add_call(call, site);
      if (call.hasMetadata(metadata::tail_call)) announce_tail_call(call, site);
      if (call.hasFnAttr(Attribute::ReturnsTwice)) locals_.return_again(call);
    }
  }

  void visit_check(CallBase& marker) {
    Emitter& out = context_.out;
    const auto site = [&] { return context_.new_site(SiteKind::arithmetic, marker); };
    const auto argument = [&](unsigned i) { return context_.shadows.shadowed(marker.getArgOperand(i)); };
    if (is_marker(&marker, Marker::streamed)) {
      out.call(HEDDLE_HOOK(streaming), {out.getInt64(1)});
    } else if (is_marker(&marker, Marker::aligned)) {
      check_alignment(out, site(), argument(0));
    } else if (is_marker(&marker, Marker::index)) {
      check_index(out, site(), argument(0).value, argument(1), argument(2).value);
    } else if (is_marker(&marker, Marker::tree_node) || is_marker(&marker, Marker::list_node)) {
      // A pointer that has a shadow may be stale.
      const Shadowed node = argument(0);
      out.call(is_marker(&marker, Marker::tree_node) ? HEDDLE_HOOK(tree_node) : HEDDLE_HOOK(list_node),
               {site(), out.CreateSelect(out.any(node.shadow), out.null(), node.value)});
    } else {
      HEDDLE_CHECK(is_marker(&marker, Marker::bit_scan));
      check_bit_scan(out, site(), argument(0));
    }
    replace(marker, nullptr);
  }

  void announce_tail_call(CallBase& call, SiteId site) {
    context_.out.SetInsertPoint(&call);
    context_.out.call(HEDDLE_HOOK(tail_call), {context_.sites.address_of(site)});
  }

  void visit_undefined(CallBase& marker) {
    Emitter& out = context_.out;
    const unsigned width = width_of(&marker);
    Value* bytes = out.getInt(APInt::getSplat(alignTo(width, 8), APInt(8, abi::fill)));
    // The `freeze` makes it an instruction, since a constant could have no shadow of its own.
    Value* value = out.CreateFreeze(from_bits(out, bytes, marker.getType()));
    if (width <= max_width) context_.shadows.set(value, out.setting("__heddle_undefined", out.getInt32Ty()));
    replace(marker, value);
  }

  void visit_intrinsic(IntrinsicInst& call) {
    switch (call.getIntrinsicID()) {
      case Intrinsic::lifetime_start:
      case Intrinsic::lifetime_end: locals_.mark_scope(call); break;
      case Intrinsic::stacksave: locals_.save_stack(call); break;
      case Intrinsic::stackrestore: locals_.restore_stack(call); break;
      case Intrinsic::vastart:
      case Intrinsic::vacopy: instrument_va_list(context_, call); break;
      case Intrinsic::vaend: replace(call, nullptr); break;
      case Intrinsic::trap:
      case Intrinsic::debugtrap:
      case Intrinsic::ubsantrap:
        report_fault(context_.out, context_.new_site(SiteKind::arithmetic, call), abi::Fault::trap);
        break;
      case Intrinsic::x86_sse2_pause: context_.out.call(HEDDLE_HOOK(yield), {}); break;
      case Intrinsic::x86_sse2_mfence:
        replace_with_fence(call, AtomicOrdering::SequentiallyConsistent);
        break;
      case Intrinsic::x86_sse2_lfence: replace_with_fence(call, AtomicOrdering::Acquire); break;
      case Intrinsic::x86_sse_sfence:
        context_.out.call(HEDDLE_HOOK(streaming), {context_.out.getInt64(0)});
        replace_with_fence(call, AtomicOrdering::Release);
        break;
      default: visit_unknown_intrinsic(call); break;
    }
  }

  void visit_unknown_intrinsic(IntrinsicInst& call) {
    StringRef name = Intrinsic::getBaseName(call.getIntrinsicID());
    name.consume_front("llvm.");
    const std::string what = ("the built-in operation " + name).str();
    const bool has_address =
        any_of(call.args(), [](const Value* argument) { return argument->getType()->isPtrOrPtrVectorTy(); });
    const bool is_unpredictable = name.starts_with("x86.rd") || name == "readcyclecounter";
    if ((has_address && call.mayReadOrWriteMemory()) || is_unpredictable) report_unsupported(call, what);
    context_.concretize_operands(call, what);
  }

  void visit_assembly(CallBase& call) {
    const auto& code = *cast<InlineAsm>(call.getCalledOperand());
    const bool has_address =
        any_of(call.args(), [](const Value* argument) { return argument->getType()->isPointerTy(); });
    const StringRef text = code.getAsmString();
    const bool is_unpredictable = text.contains("rdtsc") || text.contains("rdrand");
    if (has_address || text.contains("%rip") || is_unpredictable) report_unsupported(call, "inline assembly");
    context_.concretize_operands(call, "inline assembly");
  }

  /// For an instruction that runs as it is, with effects that heddle does not see.
  void report_unsupported(Instruction& instruction, StringRef what) {
    context_.out.call(HEDDLE_HOOK(unsupported),
                      {context_.new_site(SiteKind::arithmetic, instruction), context_.out.text(what)});
  }

  void replace_with_fence(Instruction& place, AtomicOrdering order) {
    instrument_fence(context_, *context_.out.CreateFence(order));
    replace(place, nullptr);
  }

  Value* atomic_scratch() {
    if (atomic_scratch_ == nullptr)
      atomic_scratch_ = new_buffer(context_.function, sizeof(abi::AtomicCall), Align(sizeof(abi::Wide)));
    return atomic_scratch_;
  }

  DominatorTree dominators_;
  LoopInfo loop_info_;
  HeldPointers held_pointers_;
  Loops loops_;
  Context context_;
  Calls calls_;
  Locals locals_;
  DenseMap<BasicBlock*, SiteId> block_on_entry_;
  Value* atomic_scratch_ = nullptr;
};

/// The prefix has sixteen bytes, so that the function's entry keeps its alignment.
void mark_as_instrumented(Function& function) {
  constexpr std::uint32_t breakpoints = 0xcccc'cccc;
  const std::array prefix{breakpoints, breakpoints, breakpoints, abi::function_mark};
  function.setPrefixData(ConstantDataArray::get(function.getContext(), prefix));
}

}  // namespace

void instrument_functions(Module& module, SiteTable& sites) {
  const Callees callees(module);
  const HotCode hot_code(module);
  for (Function* function : to_vector(make_pointer_range(make_filter_range(module, can_instrument)))) {
    give_invokes_own_successors(*function);
    prepare_locals(*function, sites);
    const HotCode::Extent hot = hot_code.extent_in(*function);
    FunctionInstrumenter(*function, sites, callees).run(hot);
    if (hot == HotCode::Extent::none) leave_unoptimised(*function);
    if (!callees.is_private(function)) mark_as_instrumented(*function);
  }
}

}  // namespace heddle::instrument
