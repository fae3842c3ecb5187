// A GoogleTest binary is many programs: each test is searched on its own.
#pragma once

#include <string>
#include <vector>

#include "runner/runner.hpp"

namespace heddle::project {

bool uses_google_test(const ProgramMap& program);

/// The full names of the tests that match `filter`, which may be empty, and are not disabled.
std::vector<std::string> list_tests(runner::Launch launch, const std::string& filter);

/// The same, from the output of `--gtest_list_tests`.
std::vector<std::string> parse_test_list(std::string_view output);

runner::Launch launch_for_test(runner::Launch launch, const std::string& test);

}  // namespace heddle::project
