// heddle-cc and heddle-c++: clang, with heddle's pass and runtime.
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "compiler/command.hpp"

namespace {

/// The folder above the one that holds this program.
std::string installation_prefix() {
  std::string path(PATH_MAX, '\0');
  path.resize(std::max<ssize_t>(readlink("/proc/self/exe", path.data(), path.size()), 0));
  for (int level = 0; level < 2; ++level) path.resize(std::min(path.rfind('/'), path.size()));
  return path;
}

}  // namespace

int main(int argc, char** argv) {
  const bool keeps_unused_functions =
      std::getenv("HEDDLE_ENTRY") != nullptr && std::getenv("HEDDLE_USED_FUNCTIONS_ONLY") == nullptr;
  heddle::compiler::CompilerCommand command = heddle::compiler::compiler_command(
      {HEDDLE_CLANG, installation_prefix(), keeps_unused_functions}, {argv + 1, argv + argc});
  std::vector<char*> arguments;
  arguments.reserve(command.arguments.size() + 1);
  for (std::string& argument : command.arguments) arguments.push_back(argument.data());
  arguments.push_back(nullptr);
  setenv("HEDDLE_SYSTEM_HEADERS", command.system_headers.c_str(), 1);
  execv(arguments.front(), arguments.data());
  std::fprintf(stderr, "%s: cannot run %s: %s\n", argv[0], arguments.front(), std::strerror(errno));
  return 2;
}
