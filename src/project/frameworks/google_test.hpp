#pragma once

#include <string>
#include <vector>

namespace heddle::project {

/// The full names in the lines that `--gtest_list_tests` prints.
std::vector<std::string> parse_test_list(const std::vector<std::string>& lines);

/// Whether the name of the test or of its suite says so.
bool is_disabled_google_test(const std::string& name);

}  // namespace heddle::project
