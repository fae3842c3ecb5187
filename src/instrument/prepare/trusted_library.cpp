// The standard library is trusted to do what the standard says. Where the headers of libstdc++ do not keep to
// the language's memory model, the fault is not the program's, so they are repaired here.
#include <llvm/Support/AtomicOrdering.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {
namespace {

/// An `atomic<shared_ptr>` is guarded by a lock bit. After a load the bit is cleared with relaxed order, so
/// the load races with the next store. The class is atomic by [util.smartptr.atomic].
///
///   _M_val.fetch_sub(1, order)   =>   _M_val.fetch_sub(1, memory_order_release)
void make_unlock_release(Function& function) {
  const StringRef name = function.getName();
  const bool unlocks = name.ends_with("13_Atomic_count6unlockESt12memory_order") ||
                       name.ends_with("13_Atomic_count14_M_wait_unlockESt12memory_order");
  if (!unlocks || !name.starts_with("_ZNKSt10_Sp_atomicI")) return;
  for (CallBase* call : all<CallBase>(function)) {
    if (!call->getCalledOperand()->getName().contains("9fetch_sub")) continue;
    Use& order = call->getArgOperandUse(call->arg_size() - 1);
    order.set(ConstantInt::get(order->getType(), static_cast<unsigned>(AtomicOrderingCABI::release)));
  }
}

/// To see whether it is the only owner, a `shared_ptr` loads its two counts as one word. The memory model
/// gives no meaning to mixed sizes. libstdc++ itself drops this short cut for ThreadSanitizer.
///
///   if (load(both_counts) == unique) ...   =>   if (0 == unique) ...
void drop_load_of_both_counts(Function& function) {
  if (function.getName() != "_ZNSt16_Sp_counted_baseILN9__gnu_cxx12_Lock_policyE2EE10_M_releaseEv") return;
  for (LoadInst* load : all<LoadInst>(function)) {
    if (load->isAtomic() && width_of(load) == word_bits)
      replace(*load, Constant::getNullValue(load->getType()));
  }
}

void insert_assumed_fence(Instruction& place, StringRef operation) {
  LLVMContext& context = place.getContext();
  FenceInst* fence = Builder(&place).CreateFence(AtomicOrdering::SequentiallyConsistent);
  fence->setMetadata(metadata::assumed_fence, MDNode::get(context, MDString::get(context, operation)));
}

/// A notify wakes nobody if the count of waiters is 0. The store before it need not be seq_cst, and in
/// `latch` and `barrier` it is not. So the count could be stale while a waiter misses the store, which
/// [atomics.wait] forbids.
///
///   return load(_M_wait) != 0;   =>   fence(seq_cst); return load(_M_wait) != 0;
void fence_count_of_waiters(Function& function) {
  if (function.getName() != "_ZNKSt8__detail18__waiter_pool_base10_M_waitingEv") return;
  for (LoadInst* load : all<LoadInst>(function)) {
    if (load->isAtomic()) insert_assumed_fence(*load, "the C++ library's notify");
  }
}

/// The end of a tree or a list lies inside the container, so its "element" is in bounds.
/// `_GLIBCXX_ASSERTIONS` does not check iterators.
///
///   return node->_M_valptr();   =>   heddle.node(node); return node->_M_valptr();
void check_iterator(Function& function) {
  const StringRef name = function.getName();
  const bool is_of_tree =
      name.starts_with("_ZNKSt17_Rb_tree_iteratorI") || name.starts_with("_ZNKSt23_Rb_tree_const_iteratorI");
  const bool is_of_list =
      name.starts_with("_ZNKSt14_List_iteratorI") || name.starts_with("_ZNKSt20_List_const_iteratorI");
  if (!is_of_tree && !is_of_list) return;
  for (CallBase* call : all<CallBase>(function)) {
    if (!call->getCalledOperand()->getName().ends_with("9_M_valptrEv")) continue;
    Builder builder(call);
    insert_marker(builder, is_of_tree ? Marker::tree_node : Marker::list_node, builder.getVoidTy(),
                  call->getArgOperand(0));
  }
}

/// How many bits a `vector<bool>` has, from its two iterators. Each is a pointer to a word and an offset.
Value* size_of_bit_vector(Builder& builder, Value* vector) {
  const auto position = [&](unsigned iterator) {
    StructType* type = StructType::get(builder.getPtrTy(), builder.getInt32Ty());
    Value* word =
        builder.CreateLoad(builder.getPtrTy(), builder.CreateConstGEP2_32(type, vector, iterator, 0));
    Value* offset =
        builder.CreateLoad(builder.getInt32Ty(), builder.CreateConstGEP2_32(type, vector, iterator, 1));
    Value* bits =
        builder.CreateMul(builder.CreatePtrToInt(word, builder.getInt64Ty()), builder.getInt64(CHAR_BIT));
    return builder.CreateAdd(bits, builder.CreateZExt(offset, builder.getInt64Ty()));
  };
  Value* start = position(0);
  return builder.CreateSub(position(1), start);
}

/// `_GLIBCXX_ASSERTIONS` leaves out the `operator[]` of `vector<bool>` and `bitset`, and a bit past the end
/// mostly lies in the last word.
///
///   return begin()[n];   =>   __glibcxx_assert(n < size()); return begin()[n];
void check_index_of_bit(Function& function) {
  StringRef name = function.getName();
  if (!name.consume_back("EEixEm") || (!name.consume_front("_ZNSt6") && !name.consume_front("_ZNKSt6")))
    return;
  std::uint64_t fixed_size = 0;
  const bool is_vector = name == "vectorIbSaIb";
  if (!is_vector && (!name.consume_front("bitsetILm") || name.getAsInteger(10, fixed_size))) return;
  Builder builder(&*after_locals(function));
  if (DISubprogram* source = function.getSubprogram())
    builder.SetCurrentDebugLocation(DILocation::get(function.getContext(), source->getLine(), 0, source));
  // A place for the result may come first.
  Value* container = function.getArg(function.arg_size() - 2);
  Value* position = function.getArg(function.arg_size() - 1);
  Value* size = is_vector ? size_of_bit_vector(builder, container) : builder.getInt64(fixed_size);
  Value* leaves = builder.CreateICmpUGE(position, size);
  const DebugLoc place = builder.getCurrentDebugLocation();
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(leaves, builder.GetInsertPoint(), /*Unreachable=*/true));
  builder.SetCurrentDebugLocation(place);
  Value* operation = builder.CreateGlobalString("operator[]");
  call_plainly(builder, "_ZSt21__glibcxx_assert_failPKciS0_S0_",
               {operation, builder.getInt32(0), operation, builder.CreateGlobalString("__n < this->size()")});
}

/// In a model, `heddle_assume_fence("...")` becomes the fence. models/model.h describes it.
void expand_assumed_fences(Function& function) {
  for (CallInst* call : all<CallInst>(function)) {
    if (call->getCalledOperand()->getName() != "heddle_assume_fence") continue;
    const auto* text = cast<GlobalVariable>(call->getArgOperand(0));
    insert_assumed_fence(*call, cast<ConstantDataArray>(text->getInitializer())->getAsCString());
    replace(*call, nullptr);
  }
}

}  // namespace

void repair_trusted_library(Function& function) {
  make_unlock_release(function);
  drop_load_of_both_counts(function);
  fence_count_of_waiters(function);
  check_iterator(function);
  check_index_of_bit(function);
  if (is_model(*function.getParent())) expand_assumed_fences(function);
}

}  // namespace heddle::instrument
