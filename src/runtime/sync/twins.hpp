// Finds the threads that start alike. They have one creator, which took no step but `create`s between them,
// and the same routine, argument, attributes and inherited state.
#pragma once

#include <pthread.h>

#include "runtime/base/threads.hpp"

namespace heddle::rt::inline sync {

struct Beginning;

struct Beginnings : RunPart<Beginnings> {
  /// The latest with each hash.
  RunMap<const Beginning*> by_hash;
};

/// For a thread that the running thread has just created.
void find_twins(const Thread& child, const pthread_attr_t* attributes, Word signal_mask);

/// Twins may end with different results as long as the program asks for none of them.
void note_result_of_twin();
void note_use_of_result(const Thread& ended);

}  // namespace heddle::rt::inline sync
