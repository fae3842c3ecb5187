#include "runtime/base/system.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <initializer_list>

namespace heddle::rt::inline base {

void exit_process(int status) {
  system_call(SYS_exit_group, status);
  __builtin_unreachable();
}

void die(const char* message) {
  constexpr int internal_error = 3;
  for (const char* part : {"heddle runtime: ", message, "\n"})
    system_call(SYS_write, STDERR_FILENO, part, std::strlen(part));
  exit_process(internal_error);
}

void* reserve(Word size, Word address) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address != 0 ? MAP_FIXED_NOREPLACE : 0);
  const long result = system_call(SYS_mmap, address, size, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (result < 0) die("cannot reserve address space; is `ulimit -v` set, or `ulimit -s` unlimited?");
  system_call(SYS_madvise, result, size, MADV_DONTDUMP);
  system_call(SYS_madvise, result, size, MADV_NOHUGEPAGE);
  return pointer_to(result);
}

void* reserve_staggered(Word size) {
  constexpr Word stride = 448;
  static constinit Word offset = 0;
  offset = (offset + stride) % page_size;
  return pointer_to(address_of(reserve(offset + size)) + offset);
}

}  // namespace heddle::rt::inline base
