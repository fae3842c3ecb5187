#pragma once

#include <stdexcept>

namespace heddle::inline support {

/// Wrong use or bad input. The message names the cause, and the exit status is 2.
class UserError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A fault in heddle itself. The exit status is 3.
class InternalError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

[[noreturn]] void check_failed(const char* condition, const char* file, int line);

}  // namespace heddle::inline support

/// Stays on in release builds: a broken invariant must stop heddle before it prints a verdict.
#define HEDDLE_CHECK(condition) \
  (__builtin_expect(!!(condition), 1) ? void() : ::heddle::check_failed(#condition, __FILE_NAME__, __LINE__))
