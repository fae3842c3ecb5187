// What the program can learn about the machine and the process. Every run gets the same answers.
#pragma once

#include "runtime/base/threads.hpp"

namespace heddle::rt::inline kernel {

inline constexpr long process_id = 4'000'000;
/// With its terminator.
inline constexpr Word thread_name_size = 16;

struct RandomBytes : RunPart<RandomBytes> {
  struct OfThread {
    Word drawn = 0;
  };

  PerThread<OfThread> threads;
};

/// As `gettid`.
long own_thread_id();

int processor_count();
int current_processor();
/// As `sysconf`.
long configured_value(int name);

/// Fills a buffer from the running thread's own fixed sequence, and returns its size.
long fill_randomly(Range buffer);
/// The same, with the checks that the program's own stores get.
void store_randomly(Range buffer);
std::uint32_t random_number();

/// Zeroes a result, unless its address is null. Returns 0.
long zero_result(Word address, Word size);

// System calls.
long get_processor(const SystemCall& call);
long get_affinity(const SystemCall& call);
long control_process(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
