// Barriers. Each function does as its POSIX namesake.
#pragma once

#include <pthread.h>

namespace heddle::rt::inline sync {

int init_barrier(pthread_barrier_t* barrier, const pthread_barrierattr_t* attributes, unsigned parties);
int wait_at_barrier(pthread_barrier_t* barrier);
int destroy_barrier(pthread_barrier_t* barrier);

}  // namespace heddle::rt::inline sync
