// For the rows of library/descriptors.def: what libc's wrapper of a system call does.
#pragma once

#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/timerfd.h>
#include <sys/uio.h>

#include "runtime/base/system.hpp"
#include "runtime/symbolic/expressions.hpp"

namespace heddle::rt::inline entry {

enum class Cancellable : bool { no, yes };

/// `wrapper` is the function that has been called. Returns the result, or -1 with `errno`.
long make_wrapped_call(const void* wrapper, Cancellable cancellable, const SystemCall& call);

template <class Result, class... Parameters, class... Arguments>
Result wrap(Result (*wrapper)(Parameters...), Cancellable cancellable, long number, Arguments... arguments) {
  const SystemCall call = {number, {(Word)arguments...}};
  return static_cast<Result>(make_wrapped_call(reinterpret_cast<const void*>(wrapper), cancellable, call));
}

int read_count(int (*wrapper)(int, eventfd_t*), int descriptor, eventfd_t* result);
int write_count(int (*wrapper)(int, eventfd_t), int descriptor, Value count);

}  // namespace heddle::rt::inline entry
