#pragma once

#include <cstdint>

#include "program.hpp"

namespace oracle {

/// What a generated program may use, beside branches, checks, loads and stores.
enum Feature : std::uint32_t {
  plain_memory = 1 << 0,
  inputs = 1 << 1,
  indices = 1 << 2,
  early_ends = 1 << 3,  ///< assumptions, `exit`, and threads that nobody joins
  updates = 1 << 4,
  retry_loops = 1 << 5,
  spin_loops = 1 << 6,
  mutexes = 1 << 7,
  conditions = 1 << 8,
  semaphores = 1 << 9,
  rwlocks = 1 << 10,
  barriers = 1 << 11,
  attempts = 1 << 12,  ///< try and timed operations
  sections = 1 << 13,
  mixed_sizes = 1 << 14,
  heap_memory = 1 << 15,
  spurious_failures = 1 << 16,
  nested_threads = 1 << 17,
  all_features = (1 << 18) - 1,

  // These vary a program that has been made from the features above. See variations.hpp.
  memory_orders = 1 << 18,
  late_initialisation = 1 << 19,
  library_calls = 1 << 20,
  all_variations = memory_orders | late_initialisation | library_calls,

  litmus_shapes = 1 << 21,  ///< in place of all the above; see weak_programs.hpp
  twins = 1 << 22,          ///< see twins.hpp
  everything = all_features | all_variations | litmus_shapes | twins,
};

/// A valid program of 2 to 4 threads beside `main`, the same for one seed on every machine. Each program
/// draws a few of the `allowed` features and few objects, so that they meet often (swarm testing, Groce et
/// al. 2012). Under `Model::c11` most programs have weak orders, if those are allowed.
Program generate(std::uint64_t seed, std::uint32_t allowed = all_features, std::uint32_t required = 0,
                 Model model = Model::sc);

}  // namespace oracle
