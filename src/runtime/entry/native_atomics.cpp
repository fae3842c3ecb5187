#include "runtime/entry/native_atomics.hpp"

#include "runtime/sync/atomics.hpp"

namespace heddle::rt::inline entry {
namespace {

template <class T>
bool perform_on(T* place, abi::AtomicCall& call) {
  using abi::Atomic;
  const auto narrow = [](abi::Wide wide) { return static_cast<T>(bits_of(wide)); };
  const auto finish = [&](Bits old, bool stored) {
    call.old = halves_of(old);
    call.old_shadow = 0;
    return stored;
  };
  if (compares(call.operation)) {
    const T old = __sync_val_compare_and_swap(place, narrow(call.expected), narrow(call.operand));
    return finish(old, old == narrow(call.expected));
  }
  T old;
  if constexpr (sizeof(T) == sizeof(Bits))
    old = __sync_val_compare_and_swap(place, 0, 0);
  else
    old = __atomic_load_n(place, __ATOMIC_SEQ_CST);
  if (call.operation == Atomic::load) return finish(old, false);
  for (;;) {
    const auto wanted = static_cast<T>(combine(call.operation, 8 * sizeof(T), old, narrow(call.operand)));
    const T seen = __sync_val_compare_and_swap(place, old, wanted);
    if (seen == old) return finish(old, true);
    old = seen;
  }
}

}  // namespace

bool perform_natively(void* address, abi::AtomicCall& call) {
  switch (call.size) {
    case 1: return perform_on(static_cast<std::uint8_t*>(address), call);
    case 2: return perform_on(static_cast<std::uint16_t*>(address), call);
    case 4: return perform_on(static_cast<std::uint32_t*>(address), call);
    case 8: return perform_on(static_cast<Word*>(address), call);
    default: return perform_on(static_cast<Bits*>(address), call);
  }
}

}  // namespace heddle::rt::inline entry
