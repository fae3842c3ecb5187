#include "runtime/base/kernel.hpp"

#include <sys/mman.h>

#include <cstring>
#include <initializer_list>

namespace heddle::rt {

void die(const char* message) {
  for (const char* part : {"heddle runtime: ", message, "\n"}) kernel(SYS_write, 2, part, std::strlen(part));
  kernel(SYS_exit_group, 3);
  __builtin_unreachable();
}

void* reserve(Word size, Word address) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address != 0 ? MAP_FIXED_NOREPLACE : 0);
  const long result = kernel(SYS_mmap, address, size, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (result < 0) die("cannot reserve address space; is `ulimit -v` set, or `ulimit -s` unlimited?");
  kernel(SYS_madvise, result, size, MADV_DONTDUMP);
  kernel(SYS_madvise, result, size, MADV_NOHUGEPAGE);
  return pointer_to(result);
}

}  // namespace heddle::rt
