#include "runtime/kernel/shared_descriptions.hpp"

#include <sys/epoll.h>

#include <utility>

#include "runtime/base/modules.hpp"
#include "runtime/kernel/descriptor_call.hpp"
#include "runtime/kernel/descriptors.hpp"
#include "runtime/schedule/spinning.hpp"

namespace heddle::rt::inline kernel {
namespace {

/// One set would not tell an event for a writer from one for a reader, if both could go on.
constexpr PollEvents events_of_probe[] = {readable | POLLRDHUP, writable};

auto& probes() { return part<Descriptors>().probes; }

int make_hidden_set() {
  const auto set = static_cast<int>(system_call(SYS_epoll_create1, 0));
  const int hidden = duplicate_hidden(set);
  system_call(SYS_close, set);
  return hidden;
}

void add_member(int set, int descriptor, epoll_event event) {
  if (system_call(SYS_epoll_ctl, set, EPOLL_CTL_ADD, descriptor, &event) != 0)
    cut_run(calling_site(), GapKind::not_followed, {"a fork with this many descriptors"});
}

void add_to_probes(Description& description) {
  if (description.is_shared || !description.is_in_kernel()) return;
  description.is_shared = true;
  for (std::size_t i = 0; i < std::size(events_of_probe); i++) {
    if (i == probes().size()) probes().push(make_hidden_set());
    add_member(probes()[i], description.real, {events_of_probe[i] | EPOLLET, {.ptr = &description}});
  }
}

/// Calls `visit(description, events)` for what has happened since the last call.
template <class Visit>
void take_events(Visit visit) {
  if (probes().empty()) return;
  constexpr int batch = 16;
  epoll_event found[batch];
  for (const int probe : probes()) {
    for (long count = batch; count == batch;) {
      count = system_call(SYS_epoll_wait, probe, found, batch, 0);
      for (long i = 0; i < count; i++) visit(*static_cast<Description*>(found[i].data.ptr), found[i].events);
    }
  }
  // That a description is ready no more is no event, but a loop may poll for it.
  for_each_description([&](Description& description) {
    if (!description.is_shared) return;
    const PollEvents now = description.readiness();
    if ((std::exchange(description.last_readiness, now) & ~now) != 0) visit(description, 0);
  });
}

}  // namespace

void share_descriptions() {
  for_each_description(add_to_probes);
  skip_own_changes();
}

void leave_probes_to_parent() {
  for (const int probe : probes()) close_hidden(probe);
  probes().shrink_to(0);
}

void inherit_descriptions() {
  // The calls that other threads were making do not go on here, and so keep nothing open.
  part<DescriptorWaits>().waiters = nullptr;
  close_all_hidden();
  for_each_description([](Description& description) {
    description.holds = 0;
    description.is_shared = false;
  });
  share_descriptions();
}

void notice_changes_by_others() {
  // The running thread has not looked at these descriptions, even if it is in a loop that only polls.
  const bool was_open = std::exchange(spinner().is_open, false);
  take_events([](Description& description, PollEvents events) { description.notify(events); });
  spinner().is_open = was_open;
}

void skip_own_changes() {
  take_events([](Description& /*description*/, PollEvents /*events*/) {});
}

int make_remnant(int descriptor) {
  const int remnant = make_hidden_set();
  add_member(remnant, descriptor, {readable | writable | POLLRDHUP, {}});
  return remnant;
}

PollEvents readiness_of_remnant(int remnant) {
  epoll_event found = {};
  system_call(SYS_epoll_wait, remnant, &found, 1, 0);
  return found.events;
}

}  // namespace heddle::rt::inline kernel
