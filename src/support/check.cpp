#include "support/check.hpp"

#include <string>

namespace heddle::inline support {

void check_failed(const char* condition, const char* file, int line) {
  throw InternalError(std::string(file) + ":" + std::to_string(line) + ": " + condition + " does not hold");
}

}  // namespace heddle::inline support
