#include "runtime/kernel/socket.hpp"

#include <sys/stat.h>

#include "runtime/kernel/descriptors.hpp"
#include "runtime/kernel/ports.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

void set_options(const SocketOption* newest, int descriptor) {
  if (newest == nullptr) return;
  set_options(newest->earlier, descriptor);
  system_call(SYS_setsockopt, descriptor, newest->level, newest->name, newest->value, newest->size);
}

}  // namespace

Socket::Socket(int family, int type, KernelObject& shared)
    : Description(DescriptorKind::socket, shared),
      family(family),
      type(type),
      address(SocketAddress::unbound(family)),
      peer_address(address),
      older(part<Ports>().newest) {
  part<Ports>().newest = this;
}

const SocketOption* Socket::find_option(int level, int name) const {
  const SocketOption* each = options;
  while (each != nullptr && (each->level != level || each->name != name)) each = each->earlier;
  return each;
}

Time Socket::time_limit(PollEvents wanted) const {
  const auto limit = option<timeval>(SOL_SOCKET, wanted == readable ? SO_RCVTIMEO : SO_SNDTIMEO);
  if (limit.tv_sec < 0) return 0;
  if (limit.tv_sec >= century / second || (limit.tv_sec == 0 && limit.tv_usec == 0)) return for_ever;
  return limit.tv_sec * second + limit.tv_usec * microsecond;
}

void Socket::copy_options_to(int descriptor) const { set_options(options, descriptor); }

long ConnectionSocket::listen(int backlog) {
  if (const long error = prepare_to_listen(*this)) return error;
  is_listening_ = true;
  backlog_ = std::min<unsigned>(backlog, SOMAXCONN);
  return 0;
}

bool ConnectionSocket::has_room_for(ConnectionSocket& client) {
  touch();
  // Linux takes one more than it was asked to.
  if (offer_count_ <= backlog_) return true;
  client.turned_away_by_ = this;
  has_turned_away_ = true;
  return false;
}

void ConnectionSocket::offer(ConnectionSocket& end) {
  ConnectionSocket** link = &first_offer_;
  while (*link != nullptr) link = &(*link)->next_offer_;
  *link = &end;
  offer_count_++;
  end.is_on_offer_ = true;
  end.holds++;
  acquire();
  release();
  notify(readable);
}

ConnectionSocket& ConnectionSocket::take_offer() {
  ConnectionSocket& end = *first_offer_;
  first_offer_ = end.next_offer_;
  offer_count_--;
  if (!has_turned_away_) return end;
  has_turned_away_ = false;
  for (Socket* each = part<Ports>().newest; each != nullptr; each = each->older)
    if (each->type == type && static_cast<ConnectionSocket*>(each)->turned_away_by_ == this)
      each->notify(writable);
  return end;
}

long ConnectionSocket::accept(int flags) {
  if (!is_listening_) return -EINVAL;
  if (!has_offer()) return -EAGAIN;
  ConnectionSocket& end = take_offer();
  const long descriptor = install(end.open_real(flags), end, flags);
  end.is_on_offer_ = descriptor < 0;
  end.let_go();
  return descriptor;
}

void ConnectionSocket::stop_listening() {
  // A `connect` that finds no listener has looked only at the table.
  if (is_listening_) {
    note_use(part<Ports>().users);
    release_into(part<Ports>().clock);
  }
  is_listening_ = false;
  while (has_offer()) take_offer().let_go();
}

long error_for_no_socket(int descriptor) {
  struct stat status = {};
  if (const long error = system_call(SYS_fstat, descriptor, &status)) return error;
  if (S_ISSOCK(status.st_mode)) refuse_address();
  return -ENOTSOCK;
}

}  // namespace heddle::rt::inline kernel
