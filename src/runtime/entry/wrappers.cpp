#include "runtime/entry/wrappers.hpp"

#include <cerrno>

#include "runtime/entry/system_calls.hpp"
#include "runtime/memory/bytes.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/schedule/cancellation.hpp"
#include "runtime/schedule/scheduler.hpp"

namespace heddle::rt::inline entry {

long make_wrapped_call(const void* wrapper, Cancellable cancellable, const SystemCall& call) {
  const bool is_program = __heddle_calls.callee == wrapper;
  // A library that has called the program back may be the next to call.
  __heddle_calls.callee = nullptr;
  // A library call on files is one step, and is a gap if a cancellation is pending.
  if (cancellable == Cancellable::yes && (is_program || !scheduled(current()).is_in_file_call))
    cancellation_point();
  const int error_before = errno;
  const long result = model_call_by({.is_program = is_program, .is_wrapper = true}, call);
  errno = result < 0 ? static_cast<int>(-result) : error_before;
  return result < 0 ? -1 : result;
}

int read_count(int (*wrapper)(int, eventfd_t*), int descriptor, eventfd_t* result) {
  return wrap(wrapper, Cancellable::yes, SYS_read, descriptor, result, sizeof *result) == sizeof *result ? 0
                                                                                                         : -1;
}

int write_count(int (*wrapper)(int, eventfd_t), int descriptor, Value count) {
  eventfd_t buffer = 0;
  const Range bytes = {address_of(&buffer), sizeof buffer};
  write_value(nullptr, bytes, Value::from_register(count.bits, count.shadow, word_width));
  const int size = wrap(wrapper, Cancellable::yes, SYS_write, descriptor, &buffer, sizeof buffer);
  clear_shadows(bytes);
  return size == sizeof buffer ? 0 : -1;
}

}  // namespace heddle::rt::inline entry
