// A GoogleTest binary is many programs: each test is searched on its own.
#pragma once

#include <string>
#include <vector>

#include "runner/runner.hpp"

namespace heddle::project {

bool uses_google_test(const ProgramMap& program);

/// The full names of the tests that match `filter`, which may be empty. Disabled tests are named in a note,
/// and left out unless the program's arguments ask for them.
std::vector<std::string> list_tests(runner::Launch launch, const std::string& filter,
                                    std::vector<std::string>& notes);

/// The full names in the output of `--gtest_list_tests`. Those of disabled tests go to `disabled`.
std::vector<std::string> parse_test_list(std::string_view output,
                                         std::vector<std::string>* disabled = nullptr);

runner::Launch launch_for_test(runner::Launch launch, const std::string& test);

}  // namespace heddle::project
