#include "runtime/kernel/host_names.hpp"

#include <strings.h>

#include <cstring>

#include "runtime/base/interpose.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/kernel/ports.hpp"

namespace heddle::rt::inline kernel {
namespace {

int find_number(const char* host, const char* service, addrinfo hints, addrinfo** result) {
  hints.ai_flags |= AI_NUMERICHOST;
  // The run's loopback has both versions, whatever the machine's interfaces have.
  hints.ai_flags &= ~AI_ADDRCONFIG;
  return HEDDLE_REAL(getaddrinfo)(host, service, &hints, result);
}

/// With no host, a server gets IPv4 first and a client IPv6, as glibc sorts them.
int find_in_both_versions(const char* service, addrinfo hints, addrinfo** result) {
  const bool is_server = (hints.ai_flags & AI_PASSIVE) != 0;
  hints.ai_family = is_server ? AF_INET : AF_INET6;
  if (const int error = find_number(nullptr, service, hints, result)) return error;
  addrinfo* last = *result;
  while (last->ai_next != nullptr) last = last->ai_next;
  hints.ai_family = is_server ? AF_INET6 : AF_INET;
  const int error = find_number(nullptr, service, hints, &last->ai_next);
  if (error != 0) freeaddrinfo(*result);
  return error;
}

bool names_loopback(const char* host, const addrinfo& hints) {
  return strcasecmp(host, "localhost") == 0 && (hints.ai_flags & (AI_NUMERICHOST | AI_CANONNAME)) == 0;
}

}  // namespace

int find_addresses(const char* host, const char* service, const addrinfo* hints, addrinfo** result) {
  if (channel->setup.allow_side_effects) return HEDDLE_REAL(getaddrinfo)(host, service, hints, result);
  add_assumption(AssumptionKind::private_loopback);
  const addrinfo wanted = hints != nullptr ? *hints : addrinfo{.ai_flags = AI_V4MAPPED};
  // glibc takes a star for no host.
  if (host == nullptr || std::strcmp(host, "*") == 0) {
    if (wanted.ai_family == AF_UNSPEC) return find_in_both_versions(service, wanted, result);
    return find_number(nullptr, service, wanted, result);
  }
  if (names_loopback(host, wanted))
    return find_number(wanted.ai_family == AF_INET6 ? "::1" : "127.0.0.1", service, wanted, result);
  const int error = find_number(host, service, wanted, result);
  if (error == EAI_NONAME && (wanted.ai_flags & AI_NUMERICHOST) == 0) refuse_address();
  return error;
}

}  // namespace heddle::rt::inline kernel
