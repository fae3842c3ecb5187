#include "runtime/sync/attributes.hpp"

#include <cstring>

namespace heddle::rt::inline sync {
namespace {

constexpr pthread_mutex_t default_mutex = PTHREAD_MUTEX_INITIALIZER;
constexpr pthread_mutex_t recursive_mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
constexpr pthread_mutex_t checking_mutex = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
constexpr pthread_cond_t default_condition = PTHREAD_COND_INITIALIZER;
constexpr pthread_rwlock_t default_rwlock = PTHREAD_RWLOCK_INITIALIZER;
constexpr pthread_rwlock_t writers_rwlock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

/// It outlasts runs, since libraries initialise objects as they are loaded.
struct Noted {
  WordMap<Attributes> by_content;
  /// Only objects from before the first run. libc may have used those, and changed their bytes.
  WordMap<Attributes> by_address;
};

constinit Noted noted;

Word hash_of(Range object) {
  Word hash = object.size;
  for (Word at = object.address; at < object.end(); at += sizeof(Word)) {
    Word word = 0;
    std::memcpy(&word, pointer_to(at), sizeof word);
    hash = mix(mix(hash + word) + 1);
  }
  return hash;
}

/// Null if no `init` call made the object.
const Attributes* find_noted(Range object) {
  const Attributes* found = noted.by_content.find(hash_of(object));
  return found != nullptr ? found : noted.by_address.find(object.address);
}

Attributes noted_or_default(Range object) {
  const Attributes* found = find_noted(object);
  return found != nullptr ? *found : Attributes{};
}

template <class T>
bool has_same_bytes(const T* object, const T& initialiser) {
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a difference in padding only costs a look-up.
  return std::memcmp(object, &initialiser, sizeof(T)) == 0;
}

/// Whether the object has the bytes that set one static initialiser apart from the usual one.
template <class T>
bool is_made_by(const T* object, const T& special, const T& usual) {
  const auto byte = [](const T& from, Word offset) { return *pointer_to(address_of(&from) + offset); };
  for (Word i = 0; i < sizeof(T); i++)
    if (byte(special, i) != byte(usual, i) && byte(*object, i) != byte(special, i)) return false;
  return true;
}

}  // namespace

Attributes read_attributes(const pthread_mutexattr_t* given) {
  if (given == nullptr) return {};
  int type = PTHREAD_MUTEX_DEFAULT;
  int robustness = PTHREAD_MUTEX_STALLED;
  int protocol = PTHREAD_PRIO_NONE;
  int ceiling = 0;
  pthread_mutexattr_gettype(given, &type);
  pthread_mutexattr_getrobust(given, &robustness);
  pthread_mutexattr_getprotocol(given, &protocol);
  if (protocol == PTHREAD_PRIO_PROTECT) pthread_mutexattr_getprioceiling(given, &ceiling);
  return {.is_recursive = type == PTHREAD_MUTEX_RECURSIVE,
          .checks_errors = type == PTHREAD_MUTEX_ERRORCHECK,
          .is_robust = robustness == PTHREAD_MUTEX_ROBUST,
          .ceiling = ceiling};
}

Attributes read_attributes(const pthread_condattr_t* given) {
  Attributes attributes;
  if (given != nullptr) pthread_condattr_getclock(given, &attributes.clock);
  return attributes;
}

Attributes read_attributes(const pthread_rwlockattr_t* given) {
  int kind = PTHREAD_RWLOCK_DEFAULT_NP;
  if (given != nullptr) pthread_rwlockattr_getkind_np(given, &kind);
  // With PTHREAD_RWLOCK_PREFER_WRITER_NP, glibc still lets readers pass a waiting writer.
  return {.prefers_writers = kind == PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP};
}

void note_attributes(Range object, const Attributes& attributes) {
  if (phase == Phase::native) return;
  noted.by_content[hash_of(object)] = attributes;
  if (!running()) noted.by_address[object.address] = attributes;
}

bool is_noted(Range object) { return find_noted(object) != nullptr; }

Attributes attributes_of(const pthread_mutex_t* mutex) {
  if (has_same_bytes(mutex, default_mutex)) return {};
  if (has_same_bytes(mutex, recursive_mutex)) return {.is_recursive = true};
  if (has_same_bytes(mutex, checking_mutex)) return {.checks_errors = true};
  return noted_or_default(bytes_of(mutex));
}

Attributes attributes_of(const pthread_cond_t* condition) {
  return has_same_bytes(condition, default_condition) ? Attributes{} : noted_or_default(bytes_of(condition));
}

Attributes attributes_of(const pthread_rwlock_t* lock) {
  if (has_same_bytes(lock, default_rwlock)) return {};
  if (const Attributes* found = find_noted(bytes_of(lock))) return *found;
  // This type has padding, which an initialiser need not fill.
  return {.prefers_writers = is_made_by(lock, writers_rwlock, default_rwlock)};
}

Attributes attributes_of(const pthread_barrier_t* barrier) { return noted_or_default(bytes_of(barrier)); }

}  // namespace heddle::rt::inline sync
