#pragma once

#include "runtime/kernel/descriptor_call.hpp"
#include "runtime/kernel/socket.hpp"

namespace heddle::rt::inline kernel {

/// Takes the step of a call on one socket, and returns `action(socket, steps)`.
template <class Action>
long with_socket(int descriptor, DescriptorCall::Request request, PollEvents awaited, Action action) {
  Watch watch = {descriptor, awaited};
  DescriptorCall steps(request, {&watch, 1});
  Socket* socket = as_socket(watch.description);
  const long result = socket != nullptr ? action(*socket, steps) : error_for_no_socket(descriptor);
  return result == -EAGAIN ? steps.finish_unchanged(result) : steps.finish(result);
}

/// The same for a call that never waits, with `action(socket)`.
template <class Action>
long with_socket(int descriptor, DescriptorCall::Request request, Action action) {
  return with_socket(descriptor, request, 0,
                     [&](Socket& socket, DescriptorCall& /*steps*/) -> long { return action(socket); });
}

}  // namespace heddle::rt::inline kernel
