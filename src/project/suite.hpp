// A program with the tests of a framework is many programs: each test is searched on its own.
#pragma once

#include <string>
#include <vector>

#include "project/program.hpp"

namespace heddle::project {

struct TestCase {
  std::string name;
  /// All of the program's, which make it run this test alone.
  std::vector<std::string> arguments;
};

bool has_tests(const Program& program, const ProgramMap& map);

/// The tests that the options select, in the framework's order; none if the program has no tests. Those that
/// the framework would not run are named in a note. Throws `UserError` if a filter selects nothing.
std::vector<TestCase> list_tests(const Program& program, const ProgramMap& map, const ProgramOptions& options,
                                 std::vector<std::string>& notes);

/// Whether the name matches one of the patterns, if there are any, and none of those that start with `-`. In
/// a pattern, `*` stands for any text and `?` for one character.
bool passes_filter(const std::string& name, const std::vector<std::string>& patterns);

}  // namespace heddle::project
