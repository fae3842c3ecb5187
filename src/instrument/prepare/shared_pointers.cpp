// libstdc++ guards an `atomic<shared_ptr>` with a lock bit. After a load, release 12 clears the bit with
// relaxed order, so by the language's rules the load races with the next store. The class is atomic by the
// standard
// ([util.smartptr.atomic]), and the race is no fault of the program's.
//
//   _M_val.fetch_sub(1, order)   =>   _M_val.fetch_sub(1, memory_order_release)
#include <llvm/Support/AtomicOrdering.h>

#include "instrument/prepare/prepare.hpp"

namespace heddle::instrument {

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

}  // namespace heddle::instrument
