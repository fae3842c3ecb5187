// Mutexes of every kind. Threads have no priorities, so a mutex's protocol changes nothing.
// Each function that returns an `int` does as its POSIX namesake.
#pragma once

#include <pthread.h>
#include <threads.h>

#include "runtime/sync/sync_object.hpp"

namespace heddle::rt::inline sync {

int init_mutex(pthread_mutex_t* mutex, const pthread_mutexattr_t* attributes);
int init_c11_mutex(mtx_t* mutex, int type);
int destroy_mutex(pthread_mutex_t* mutex);
int lock_mutex(pthread_mutex_t* mutex, Time deadline = for_ever);
int unlock_mutex(pthread_mutex_t* mutex);
int make_consistent(pthread_mutex_t* mutex);
int get_ceiling(const pthread_mutex_t* mutex, int* ceiling);
int set_ceiling(pthread_mutex_t* mutex, int ceiling, int* old);

bool holds_mutex(pthread_mutex_t* mutex);
/// Whether POSIX promises `EPERM` to a thread that waits with the mutex, and does not hold it.
bool checks_owner(pthread_mutex_t* mutex);

/// As the running thread ends.
void abandon_robust_mutexes();

}  // namespace heddle::rt::inline sync
