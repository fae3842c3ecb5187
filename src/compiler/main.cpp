// heddle-cc and heddle-c++: clang, with heddle's pass and runtime.
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "compiler/command.hpp"

namespace {

constexpr int usage_error_status = 2;

/// The folder above the one that holds this program.
std::string installation_prefix() {
  std::error_code ignored;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", ignored);
  return program.parent_path().parent_path();
}

}  // namespace

int main(int argc, char** argv) {
  const bool keeps_unused_functions =
      std::getenv("HEDDLE_ENTRY") != nullptr && std::getenv("HEDDLE_USED_FUNCTIONS_ONLY") == nullptr;
  const heddle::compiler::Toolchain toolchain{HEDDLE_CLANG, installation_prefix(), keeps_unused_functions};
  heddle::compiler::CompilerCommand command = compiler_command(toolchain, {argv + 1, argv + argc});
  std::vector<char*> arguments;
  arguments.reserve(command.arguments.size() + 1);
  for (std::string& argument : command.arguments) arguments.push_back(argument.data());
  arguments.push_back(nullptr);
  setenv("HEDDLE_SYSTEM_HEADERS", command.system_headers.c_str(), 1);
  execv(arguments.front(), arguments.data());
  std::fprintf(stderr, "%s: cannot run %s: %s\n", argv[0], arguments.front(), std::strerror(errno));
  return usage_error_status;
}
