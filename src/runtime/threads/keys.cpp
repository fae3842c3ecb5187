#include "runtime/threads/keys.hpp"

#include <pthread.h>
#include <threads.h>

#include <climits>

#include "runtime/base/interpose.hpp"
#include "runtime/symbolic/expressions.hpp"
#include "runtime/threads/thread.hpp"

using Destructor = void (*)(void*);

HEDDLE_EXPORT int __cxa_thread_atexit_impl(Destructor destructor, void* object, void* library);

namespace heddle::rt {
namespace {

struct Key {
  pthread_key_t key;
  Destructor destructor;
};

struct Registered {
  Destructor destructor;
  void* object;
  Registered* earlier;
};

/// A deleted key stays listed, with no destructor.
constinit Buffer<Key, 1 << 20> keys;
constinit Word keys_before_runs = 0;
constinit WordMap<Registered*> latest_by_thread;

void destroy(Destructor destructor, void* object) {
  prepare_call(reinterpret_cast<const void*>(destructor), 0);
  destructor(object);
}

}  // namespace

void reset_keys() {
  keys.shrink_to(keys_before_runs);
  latest_by_thread.clear();
}

void run_thread_local_destructors() {
  for (Registered** latest;
       (latest = latest_by_thread.find(current->rank)) != nullptr && *latest != nullptr;) {
    const Registered entry = **latest;
    *latest = entry.earlier;
    destroy(entry.destructor, entry.object);
  }
}

void run_key_destructors() {
  for (int round = 0; round < PTHREAD_DESTRUCTOR_ITERATIONS; round++)
    for (Word i = 0; i < keys.size(); i++) {
      void* value = keys[i].destructor != nullptr ? pthread_getspecific(keys[i].key) : nullptr;
      if (value == nullptr) continue;
      pthread_setspecific(keys[i].key, nullptr);
      destroy(keys[i].destructor, value);
    }
}

}  // namespace heddle::rt

using namespace heddle::rt;

int __cxa_thread_atexit_impl(Destructor destructor, void* object, void* library) {
  HEDDLE_ONLY_IN_RUN(__cxa_thread_atexit_impl, destructor, object, library);
  Registered*& latest = latest_by_thread[current->rank];
  latest = new (run_arena.make<Registered>()) Registered{destructor, object, latest};
  return 0;
}

HEDDLE_EXPORT int pthread_key_create(pthread_key_t* key, Destructor destructor) noexcept {
  initialize();
  const int error = HEDDLE_REAL(pthread_key_create)(key, destructor);
  if (error != 0 || mode == Mode::native) return error;
  for (Key& earlier : keys)
    if (earlier.key == *key) earlier.destructor = nullptr;
  keys.push({*key, destructor});
  if (!running()) keys_before_runs = keys.size();
  return 0;
}

HEDDLE_EXPORT int tss_create(tss_t* key, tss_dtor_t destructor) {
  return pthread_key_create(key, destructor) == 0 ? thrd_success : thrd_error;
}
