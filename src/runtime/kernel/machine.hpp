// What the program can learn about the machine and the process. Every run gets the same answers.
#pragma once

#include "runtime/base/threads.hpp"

namespace heddle::rt::inline kernel {

inline constexpr long process_id = 4'000'000;

struct RandomBytes : RunPart<RandomBytes> {
  struct OfThread {
    Word drawn = 0;
  };

  PerThread<OfThread> threads;
};

/// As `gettid`.
long own_thread_id();

/// As `getpgid` and `getsid`. The program leads its own group and session.
long get_leader(const SystemCall& call);

int processor_count();
/// As `sysconf`.
long configured_value(int name);
/// As `getauxval`.
Word auxiliary_value(Word type);

/// Fills a buffer from the running thread's own fixed sequence, and returns its size.
long fill_randomly(Range buffer);
/// The same, with the checks that the program's own stores get.
void store_randomly(Range buffer);
std::uint32_t random_number();

/// Zeroes a result, unless its address is null. Returns 0.
long zero_result(Word address, Word size);

}  // namespace heddle::rt::inline kernel
