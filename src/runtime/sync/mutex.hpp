// Mutexes of every kind. The kind is read from glibc's own layout, so that the static initialisers work.
// Each function that returns an `int` does as its POSIX namesake.
#pragma once

#include <pthread.h>

#include "runtime/sync/sync_object.hpp"

namespace heddle::rt::inline sync {

int init_mutex(pthread_mutex_t* mutex, const pthread_mutexattr_t* attributes);
int destroy_mutex(pthread_mutex_t* mutex);
int lock_mutex(pthread_mutex_t* mutex, Time deadline = for_ever);
int unlock_mutex(pthread_mutex_t* mutex);
int make_consistent(pthread_mutex_t* mutex);

bool holds_mutex(pthread_mutex_t* mutex);
bool checks_errors(const pthread_mutex_t* mutex);

/// As the running thread ends.
void abandon_robust_mutexes();

}  // namespace heddle::rt::inline sync
