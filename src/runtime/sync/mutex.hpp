#pragma once

#include <pthread.h>

#include "runtime/sync/sync_point.hpp"

namespace heddle::rt {

/// These return POSIX's error numbers.
int lock_mutex(pthread_mutex_t* mutex, Time deadline = for_ever);
int unlock_mutex(pthread_mutex_t* mutex);
bool holds_mutex(pthread_mutex_t* mutex);

/// As the running thread ends.
void abandon_robust_mutexes();

}  // namespace heddle::rt
