#include "runtime/sync/x86_atomics.hpp"

#include "runtime/base/recorder.hpp"
#include "runtime/sync/atomics.hpp"

namespace heddle::rt::inline sync {
namespace {

StoreBuffers::OfThread& store_buffer() { return part<StoreBuffers>().threads[current()]; }

bool needs_fences() { return semantics().memory_model == MemoryModel::c11 && !alone(); }

bool perform_locked(abi::Site site, Word address, abi::AtomicCall& call) {
  drain_store_buffer();
  if (!needs_fences()) return perform_atomic(site, address, call);
  perform_fence(site, MemoryOrder::seq_cst);
  const bool has_stored = perform_atomic(site, address, call);
  perform_fence(site, MemoryOrder::seq_cst);
  return has_stored;
}

bool perform_store(abi::Site site, Word address, abi::AtomicCall& call) {
  check_nothing_streams(site);
  StoreBuffers::OfThread& buffer = store_buffer();
  if (buffer.needs_fence) perform_assumed_fence(site, "a locked instruction before a store in assembly");
  buffer.needs_fence = false;
  buffer.may_hold_stores = !alone();
  return perform_atomic(site, address, call);
}

}  // namespace

bool perform_x86_atomic(abi::Site site, Word address, abi::AtomicCall& call) {
  call.order = index(MemoryOrder::seq_cst);
  switch (call.operation) {
    case abi::Atomic::load:
      if (store_buffer().may_hold_stores) call.order = index(MemoryOrder::acquire);
      return perform_atomic(site, address, call);
    case abi::Atomic::store: return perform_store(site, address, call);
    default: return perform_locked(site, address, call);
  }
}

void fit_beside_assembly(abi::Site site, abi::AtomicCall& call) {
  const bool is_seq_cst = call.order == index(MemoryOrder::seq_cst);
  if (call.operation == abi::Atomic::load) {
    if (is_seq_cst && store_buffer().may_hold_stores) call.order = index(MemoryOrder::acquire);
  } else if (call.operation == abi::Atomic::store && !is_seq_cst) {
    check_nothing_streams(site);
  } else {
    note_locked_instruction();
    store_buffer().needs_fence |= is_seq_cst;
  }
}

void drain_store_buffer() { store_buffer() = {}; }

void note_locked_instruction() {
  StoreBuffers::OfThread& buffer = store_buffer();
  buffer = {.needs_fence = buffer.needs_fence || buffer.may_hold_stores};
}

void note_streaming(bool stores) { store_buffer().has_streamed = stores && !alone(); }

void check_nothing_streams(abi::Site site) {
  if (store_buffer().has_streamed && !alone())
    add_gap(site, GapKind::not_followed, {"a non-temporal store that no sfence keeps before this store"});
}

void perform_assumed_fence(abi::Site site, const char* operation) {
  if (!needs_fences()) return;
  add_assumption(AssumptionKind::library_is_fenced, {operation});
  perform_fence(site, MemoryOrder::seq_cst);
}

}  // namespace heddle::rt::inline sync
