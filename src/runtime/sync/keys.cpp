#include "runtime/sync/keys.hpp"

#include <climits>

#include "runtime/symbolic/expressions.hpp"

namespace heddle::rt::inline sync {
namespace {

struct Key {
  pthread_key_t key;
  Destructor destructor;
};

/// Libraries make keys as they are loaded, so the first part of the list outlasts runs.
struct Keys {
  /// A deleted key stays listed, with no destructor.
  Buffer<Key, 1 << 20> all;
  Word made_before_runs = 0;
};

constinit Keys keys;

void call_destructor(Destructor destructor, void* object) {
  prepare_call(reinterpret_cast<const void*>(destructor), 0);
  destructor(object);
}

}  // namespace

ThreadDestructors::~ThreadDestructors() { keys.all.shrink_to(keys.made_before_runs); }

void add_key(pthread_key_t key, Destructor destructor) {
  for (Key& earlier : keys.all)
    if (earlier.key == key) earlier.destructor = nullptr;
  keys.all.push({key, destructor});
  if (running())
    part<ThreadDestructors>().is_deleted[key] = false;
  else
    keys.made_before_runs = keys.all.size();
}

void add_keys(MemoryImage& image) { image.add_buffer(keys.all); }

void remove_key(pthread_key_t key) { part<ThreadDestructors>().is_deleted[key] = true; }

bool key_exists(pthread_key_t key) {
  return !part<ThreadDestructors>().is_deleted.get(key) &&
         std::ranges::find(keys.all, key, &Key::key) != keys.all.end();
}

int add_thread_local(Destructor destructor, void* object) {
  auto& latest = part<ThreadDestructors>().threads[current()].latest;
  latest = &run_arena().copy(ThreadDestructors::Registered{destructor, object, latest});
  return 0;
}

void run_thread_local_destructors() {
  auto& latest = part<ThreadDestructors>().threads[current()].latest;
  while (latest != nullptr) {
    const ThreadDestructors::Registered entry = *latest;
    latest = entry.earlier;
    call_destructor(entry.destructor, entry.object);
  }
}

void run_key_destructors() {
  for (int round = 0; round < PTHREAD_DESTRUCTOR_ITERATIONS; round++) {
    // NOLINTNEXTLINE(modernize-loop-convert): a destructor may make more keys.
    for (Word i = 0; i < keys.all.size(); i++) {
      const Key key = keys.all[i];
      void* value = key.destructor != nullptr ? pthread_getspecific(key.key) : nullptr;
      if (value == nullptr) continue;
      pthread_setspecific(key.key, nullptr);
      call_destructor(key.destructor, value);
    }
  }
}

}  // namespace heddle::rt::inline sync
