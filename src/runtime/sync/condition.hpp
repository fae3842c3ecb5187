// Condition variables. Each function that returns an `int` does as its POSIX namesake.
#pragma once

#include <pthread.h>

#include "runtime/sync/sync_object.hpp"

namespace heddle::rt::inline sync {

int init_condition(pthread_cond_t* condition, const pthread_condattr_t* attributes);
int wait_on_condition(pthread_cond_t* condition, pthread_mutex_t* mutex, Time deadline);
int wake_from_condition(pthread_cond_t* condition, unsigned count);
int destroy_condition(pthread_cond_t* condition);

/// The clock of the condition's deadlines.
clockid_t clock_of(pthread_cond_t* condition);

}  // namespace heddle::rt::inline sync
