#include "runtime/entry/jumps.hpp"

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/base/threads.hpp"

namespace heddle::rt::inline entry {
namespace {

/// A call is known by its thread, its caller's frame and the site that made it. Null stands for any call.
///
/// Its own frame would not do: a signal handler can interrupt a function whose frame is not in the list.
Word key_of_target(Word buffer, const abi::Frame* frame) {
  if (frame == nullptr) return mix(buffer);
  const abi::Site call = frame->caller != nullptr ? frame->caller->site : nullptr;
  return mix(mix(mix(mix(buffer) + index(current().id) + 1) + address_of(frame->caller)) + address_of(call));
}

}  // namespace

void note_jump_target(Word buffer) {
  RunMap<bool>& has_set = part<JumpTargets>().has_set;
  has_set[key_of_target(buffer, nullptr)] = true;
  has_set[key_of_target(buffer, __heddle_calls.frame)] = true;
}

void check_jump_target(Word buffer) {
  const RunMap<bool>& has_set = part<JumpTargets>().has_set;
  // The buffer is a copy, or a binary library has set it.
  if (!has_set.get(key_of_target(buffer, nullptr))) return;
  for (const abi::Frame* frame = __heddle_calls.frame; frame != nullptr; frame = frame->caller)
    if (has_set.get(key_of_target(buffer, frame))) return;
  cut_run(calling_site(), GapKind::not_followed,
          {"a longjmp to a function that has returned, or is on another stack,"});
}

}  // namespace heddle::rt::inline entry
