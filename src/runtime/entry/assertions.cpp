// The ways in which a program says that it has failed, besides libc's `assert`.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runtime/base/failures.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/base/modules.hpp"

namespace heddle::rt::inline entry {

HEDDLE_EXPORT void __heddle_assert_fail(const char* condition) {
  if (running()) fail(FindingKind::assertion, calling_site(), "%s", condition);
  std::fprintf(stderr, "heddle_assert(%s) failed\n", condition);
  std::abort();
}

HEDDLE_EXPORT void __heddle_reach_error() { __heddle_assert_fail("reach_error() was called"); }

/// `std::__glibcxx_assert_fail`: a precondition of the C++ library does not hold.
HEDDLE_EXPORT void _ZSt21__glibcxx_assert_failPKciS0_S0_(const char* file, int line, const char* function,
                                                         const char* condition) {
  if (!running()) __assert_fail(condition, file, line, function);
  const bool is_index = function != nullptr && std::strstr(function, "operator[]") != nullptr;
  fail(is_index ? FindingKind::out_of_bounds : FindingKind::assertion, calling_site(),
       "the C++ library requires %s", condition);
}

}  // namespace heddle::rt::inline entry
