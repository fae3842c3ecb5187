// `join` and `detach` of `std::thread`. They read and clear the handle in the object, which other threads may
// be reading with `joinable` or `get_id`.
#include <dlfcn.h>

#include <cerrno>

#include "runtime/access/input_graph.hpp"
#include "runtime/access/plain.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/memory/races.hpp"
#include "runtime/schedule/deadline.hpp"
#include "runtime/sync/lifetime.hpp"

// This exists only if the program links the C++ library.
[[gnu::weak, noreturn]] void throw_system_error(int error) asm("_ZSt20__throw_system_errori");

namespace heddle::rt::inline entry {
namespace {

/// `end(handle)` returns an error number.
template <class End>
void end_ownership(pthread_t* thread, const char* symbol, End end) {
  using Original = void (*)(pthread_t*);
  if (!running()) {
    reinterpret_cast<Original>(dlsym(RTLD_NEXT, symbol))(thread);
    return;
  }
  // A binary library may order its accesses by means that heddle cannot see.
  const bool is_checked = !in_library();
  const abi::Site site = calling_site();
  const Range bytes = {address_of(thread), sizeof *thread};
  const pthread_t handle = is_checked ? concretise(site, load(site, bytes, bytes.address)) : *thread;
  const int error = handle == 0 ? EINVAL : end(handle);
  if (error != 0) {
    in_library() = true;
    throw_system_error(error);
  }
  if (is_checked)
    store_result(thread, pthread_t{0});
  else
    *thread = 0;
}

}  // namespace

HEDDLE_EXPORT void _ZNSt6thread4joinEv(pthread_t* thread) {
  end_ownership(thread, __func__, [](pthread_t handle) { return join_thread(handle, nullptr, for_ever); });
}

HEDDLE_EXPORT void _ZNSt6thread6detachEv(pthread_t* thread) {
  end_ownership(thread, __func__, detach_thread);
}

}  // namespace heddle::rt::inline entry
