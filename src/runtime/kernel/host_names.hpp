// Host names that need no name service: none at all, a number, or `localhost`. libc builds the answer for
// each address by itself, which takes no system call. To sort several, it would ask the kernel about the real
// network.
#pragma once

#include <netdb.h>

namespace heddle::rt::inline kernel {

/// As `getaddrinfo`. Any other name leads outside the run.
int find_addresses(const char* host, const char* service, const addrinfo* hints, addrinfo** result);

}  // namespace heddle::rt::inline kernel
