// `mkstemp` and its kin. libc draws their names from the real clock, so that no two runs would be alike.
#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <string_view>

#include "runtime/base/interpose.hpp"
#include "runtime/kernel/machine.hpp"

namespace heddle::rt::inline entry {
namespace {

/// Calls `make()` with new letters in place of the pattern's, until that does not fail with `EEXIST`.
template <class Make>
int with_unused_name(char* pattern, int suffix_size, Make make) {
  constexpr std::string_view placeholder = "XXXXXX";
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  std::string_view stem = pattern;
  const bool has_suffix = suffix_size >= 0 && static_cast<Word>(suffix_size) <= stem.size();
  if (has_suffix) stem.remove_suffix(suffix_size);
  if (!has_suffix || !stem.ends_with(placeholder)) {
    errno = EINVAL;
    return -1;
  }
  const int error_before = errno;
  for (;;) {
    for (char& letter : std::span(pattern, stem.size()).last(placeholder.size()))
      letter = letters[random_number() % letters.size()];
    errno = error_before;
    const int result = make();
    if (result >= 0 || errno != EEXIST) return result;
  }
}

}  // namespace

HEDDLE_EXPORT int mkostemps(char* pattern, int suffix_size, int flags) {
  if (!running()) return HEDDLE_REAL(mkostemps)(pattern, suffix_size, flags);
  const int all_flags = (flags & ~O_ACCMODE) | O_RDWR | O_CREAT | O_EXCL;
  return with_unused_name(pattern, suffix_size, [&] { return open(pattern, all_flags, S_IRUSR | S_IWUSR); });
}

HEDDLE_EXPORT int mkostemps64(char* pattern, int suffix_size, int flags) {
  return mkostemps(pattern, suffix_size, flags);
}
HEDDLE_EXPORT int mkostemp(char* pattern, int flags) { return mkostemps(pattern, 0, flags); }
HEDDLE_EXPORT int mkostemp64(char* pattern, int flags) { return mkostemps(pattern, 0, flags); }
HEDDLE_EXPORT int mkstemps(char* pattern, int suffix_size) { return mkostemps(pattern, suffix_size, 0); }
HEDDLE_EXPORT int mkstemps64(char* pattern, int suffix_size) { return mkostemps(pattern, suffix_size, 0); }
HEDDLE_EXPORT int mkstemp(char* pattern) { return mkostemps(pattern, 0, 0); }
HEDDLE_EXPORT int mkstemp64(char* pattern) { return mkostemps(pattern, 0, 0); }

HEDDLE_EXPORT char* mkdtemp(char* pattern) noexcept {
  if (!running()) return HEDDLE_REAL(mkdtemp)(pattern);
  return with_unused_name(pattern, 0, [&] { return mkdir(pattern, S_IRWXU); }) == 0 ? pattern : nullptr;
}

}  // namespace heddle::rt::inline entry
