// Generated tests as source for an ordinary compiler: plain C, or GoogleTest for C++.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "trace/trace.hpp"

namespace heddle::report {

struct TestedFunction {
  /// With its classes and namespaces.
  std::string name;
  bool is_cxx = false;
  /// The source file that defines it. The tests include that, so they see its types and static functions.
  std::string file;
  /// What else the compiler needs: the other files, and the options.
  std::vector<std::string> compiler_arguments;
};

/// Statements that build the inputs of a run, made with `Recording::explain`, and call the function. None if
/// source cannot repeat the run: it has threads, or inputs besides the parameters.
std::optional<std::string> test_statements(const TestedFunction& function, const Trace& trace);

std::string test_file(const TestedFunction& function, const std::vector<std::string>& tests);

}  // namespace heddle::report
