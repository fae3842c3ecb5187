#include "runtime/sync/x86_atomics.hpp"

#include "runtime/base/recorder.hpp"
#include "runtime/sync/atomics.hpp"

namespace heddle::rt::inline sync {
namespace {

bool& may_hold_stores() { return part<StoreBuffers>().threads[current()].may_hold_stores; }

bool needs_fences() { return semantics().memory_model == MemoryModel::c11 && !alone(); }

bool perform_locked(abi::Site site, Word address, abi::AtomicCall& call) {
  drain_store_buffer();
  if (!needs_fences()) return perform_atomic(site, address, call);
  perform_fence(site, MemoryOrder::seq_cst);
  const bool has_stored = perform_atomic(site, address, call);
  perform_fence(site, MemoryOrder::seq_cst);
  return has_stored;
}

}  // namespace

bool perform_x86_atomic(abi::Site site, Word address, abi::AtomicCall& call) {
  call.order = index(MemoryOrder::seq_cst);
  switch (call.operation) {
    case abi::Atomic::load:
      if (may_hold_stores()) call.order = index(MemoryOrder::acquire);
      return perform_atomic(site, address, call);
    case abi::Atomic::store: may_hold_stores() = !alone(); return perform_atomic(site, address, call);
    default: return perform_locked(site, address, call);
  }
}

void drain_store_buffer() { may_hold_stores() = false; }

void perform_assumed_fence(abi::Site site, const char* operation) {
  if (!needs_fences()) return;
  add_assumption(AssumptionKind::library_is_fenced, {operation});
  perform_fence(site, MemoryOrder::seq_cst);
}

}  // namespace heddle::rt::inline sync
