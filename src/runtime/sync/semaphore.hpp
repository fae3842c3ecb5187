// Semaphores. Each function returns 0 or an error number.
#pragma once

#include <semaphore.h>

#include "runtime/sync/sync_object.hpp"

namespace heddle::rt::inline sync {

int init_semaphore(sem_t* semaphore, int is_shared, unsigned count);
int destroy_semaphore(sem_t* semaphore);
int take_semaphore(sem_t* semaphore, Time deadline);
int give_semaphore(sem_t* semaphore);
int read_semaphore(sem_t* semaphore, int* count);

}  // namespace heddle::rt::inline sync
