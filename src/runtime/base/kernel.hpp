// System calls made from the runtime's own code, which are the only ones that the kernel does not trap.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>

#include <climits>
#include <cstdint>

namespace heddle::rt {

using Word = std::uint64_t;

inline constexpr Word page_size = 4096;

constexpr Word round_up(Word value, Word unit) { return (value + unit - 1) & ~(unit - 1); }
constexpr Word round_down(Word value, Word unit) { return value & ~(unit - 1); }

template <class T>
Word address_of(T* pointer) {
  return reinterpret_cast<Word>(pointer);
}

template <class T = std::uint8_t>
T* pointer_to(Word address) {
  return reinterpret_cast<T*>(address);
}

/// Returns the result, or the negated error number.
inline long system_call(long number, Word a, Word b, Word c, Word d, Word e, Word f) {
  register Word r10 asm("r10") = d;
  register Word r8 asm("r8") = e;
  register Word r9 asm("r9") = f;
  asm volatile("syscall"
               : "+a"(number)
               : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
               : "rcx", "r11", "memory");
  return number;
}

template <class... Arguments>
long kernel(long number, Arguments... arguments) {
  const Word words[6] = {(Word)arguments...};
  return system_call(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

inline void futex_wait(const void* word, std::uint32_t value) {
  kernel(SYS_futex, word, FUTEX_WAIT, value, 0);
}
inline void futex_wake(const void* word) { kernel(SYS_futex, word, FUTEX_WAKE, INT_MAX); }

/// For faults of the runtime's own, when no run can be ended instead.
[[noreturn]] void die(const char* message);

/// Zeroed memory that costs nothing until it is touched; at `address` unless that is 0.
void* reserve(Word size, Word address = 0);

}  // namespace heddle::rt
