#pragma once

#include <string>
#include <vector>

namespace heddle::compiler {

/// Where the parts that a program is built with are.
struct Toolchain {
  std::string clang;
  /// Holds `include` and `lib/heddle`.
  std::string prefix;
  /// For `--entry`, whose function may be one that nothing calls.
  bool keeps_unused_functions = false;
};

struct CompilerCommand {
  /// The first is clang itself.
  std::vector<std::string> arguments;
  /// For the pass: folders whose code is not the user's, with a colon between them.
  std::string system_headers;
};

/// The clang command that does what `arguments` ask of a compiler, and makes the result testable.
CompilerCommand compiler_command(const Toolchain& toolchain, const std::vector<std::string>& arguments);

}  // namespace heddle::compiler
