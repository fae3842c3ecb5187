// System calls made from the runtime's own code, which are the only ones that the kernel does not trap.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>

#include <array>
#include <climits>
#include <cstdint>

namespace heddle::rt::inline base {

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

struct SystemCall {
  long number;
  std::array<Word, 6> arguments;

  Word operator[](unsigned position) const { return arguments[position]; }
  /// An argument of the type `int`, whose register's upper half means nothing.
  [[nodiscard]] int integer(unsigned position) const { return static_cast<int>(arguments[position]); }

  /// Makes the call. Returns the result, or the negated error number.
  long pass_on() const {  // NOLINT(modernize-use-nodiscard): many results do not matter.
    long result = number;
    register Word r10 asm("r10") = arguments[3];
    register Word r8 asm("r8") = arguments[4];
    register Word r9 asm("r9") = arguments[5];
    asm volatile("syscall"
                 : "+a"(result)
                 : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(r10), "r"(r8), "r"(r9)
                 : "rcx", "r11", "memory");
    return result;
  }
};

template <class... Arguments>
long system_call(long number, Arguments... arguments) {
  return SystemCall{number, {(Word)arguments...}}.pass_on();
}

inline void futex_wait(const void* word, std::uint32_t value) {
  system_call(SYS_futex, word, FUTEX_WAIT, value, 0);
}
inline void futex_wake(const void* word) { system_call(SYS_futex, word, FUTEX_WAKE, INT_MAX); }

[[noreturn]] void exit_process(int status);

/// For faults of the runtime's own. The runner reports the message as a gap.
[[noreturn]] void die(const char* message);

/// Zeroed memory that costs nothing until it is touched; at `address` unless that is 0.
void* reserve(Word size, Word address = 0);
/// The same, at another offset in its first page each time. A short run uses only the start of each of its
/// many tables, and at one offset those would share a few cache sets.
void* reserve_staggered(Word size);

}  // namespace heddle::rt::inline base

/// Stays on in release builds: a run with a broken invariant must not count toward a verdict.
#define HEDDLE_CHECK(condition)                \
  (__builtin_expect(!!(condition), 1) ? void() \
                                      : ::heddle::rt::die(__FILE_NAME__ ": " #condition " does not hold"))
