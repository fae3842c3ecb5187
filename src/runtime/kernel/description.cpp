#include "runtime/kernel/description.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>

#include "runtime/kernel/descriptor_call.hpp"
#include "runtime/kernel/descriptors.hpp"
#include "runtime/kernel/processes.hpp"
#include "runtime/kernel/shared_descriptions.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {

PollEvents real_readiness(int descriptor) {
  pollfd wanted = {descriptor, readable | writable | POLLPRI | POLLRDHUP | POLLWRBAND, 0};
  system_call(SYS_poll, &wanted, 1, 0);
  return static_cast<std::uint16_t>(wanted.revents);
}

PollEvents Description::readiness() const { return real_readiness(real); }

long Description::bytes_waiting() const {
  int count = 0;
  const long result = system_call(SYS_ioctl, real, FIONREAD, &count);
  return result < 0 ? result : count;
}

void Description::touch() const {
  note_use(object->users);
  if (log_is_open()) log_read({address_of(&object->changes), sizeof(Word)});
}

void Description::acquire() const { acquire_from(object->clock); }
void Description::release() const { release_into(object->clock); }

void Description::notify(PollEvents events) {
  touch();
  object->changes++;
  if (holds != 0) wake_waiters(*this, events);
  for (Interest* each = interests; each != nullptr; each = each->next_of_target)
    each->set->on_event(*each, events);
}

void Description::note_new_expiry() {
  touch();
  object->changes++;
  if (holds != 0) wake_waiters(*this, any_event);
  for (Interest* each = interests; each != nullptr; each = each->next_of_target) each->set->note_new_expiry();
}

bool Description::may_outlast_close() const {
  return is_shared && interests != nullptr && has_other_processes();
}

void Description::read_flags() { is_nonblocking = (system_call(SYS_fcntl, real, F_GETFL) & O_NONBLOCK) != 0; }

void Description::let_go() {
  holds--;
  close_if_unused();
}

void Description::close_if_unused() {
  if (descriptor_count != 0 || holds != 0) return;
  touch();
  acquire();
  release();
  if (may_outlast_close()) remnant = make_remnant(real);
  while (remnant < 0 && interests != nullptr) interests->set->on_target_closed(*interests);
  on_last_close();
  if (real >= 0) close_hidden(real);
  real = -1;
}

long Description::transfer(long number_for_one, long number_for_many, const Message& message) const {
  // Other processes may share the flag, so it stays as the program has set it.
  const auto set_nonblocking = [this](int is_set) {
    if (!is_nonblocking) system_call(SYS_ioctl, real, FIONBIO, &is_set);
  };
  const std::span<iovec> parts = message.parts;
  set_nonblocking(1);
  const long result = parts.size() == 1
                          ? system_call(number_for_one, real, parts[0].iov_base, parts[0].iov_len)
                          : system_call(number_for_many, real, parts.data(), parts.size());
  set_nonblocking(0);
  return result;
}

long Description::read_from_kernel(const Message& message) const {
  return transfer(SYS_read, SYS_readv, message);
}

long Description::write_to_kernel(const Message& message) const {
  return transfer(SYS_write, SYS_writev, message);
}

}  // namespace heddle::rt::inline kernel
