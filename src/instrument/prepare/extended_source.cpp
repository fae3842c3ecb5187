#include "instrument/prepare/extended_source.hpp"

#include <dlfcn.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Signals.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

namespace heddle::instrument {
namespace {

/// Holds the path of what earlier rounds have added.
constexpr char addition_variable[] = "HEDDLE_ADDED_SOURCE";
/// What follows counts as a system header, so it is not the user's code. Some programs redefine `int`.
constexpr StringLiteral start_of_addition = "\n\n# 1 \"/usr/include/heddle/recipes/added\" 3\n#undef int\n";

std::optional<std::string> content_of_file(const Twine& path) {
  const auto buffer = MemoryBuffer::getFileAsStream(path);
  return buffer ? std::optional((*buffer)->getBuffer().str()) : std::nullopt;
}

/// The file stays open across `exec`, and needs no removal.
std::optional<std::string> file_in_memory(StringRef content) {
  const int descriptor = memfd_create("heddle-source", 0);
  if (descriptor < 0) return std::nullopt;
  raw_fd_ostream(descriptor, /*shouldClose=*/false) << content;
  return "/proc/self/fd/" + std::to_string(descriptor);
}

/// It lies beside the pass.
std::string front_end_plugin() {
  Dl_info pass = {};
  dladdr(addition_variable, &pass);
  return (sys::path::parent_path(pass.dli_fname) + "/heddle-front-end.so").str();
}

/// Returns only if it fails.
void start_again(StringRef command_line, ArrayRef<std::string> front_end_options) {
  SmallVector<StringRef> given;
  command_line.drop_back().split(given, '\0');
  // The driver runs a lone compilation in its own process. It passes a long command in a file.
  const bool is_front_end = is_contained(given, "-cc1") || (given.size() == 2 && given[1].starts_with("@"));
  std::vector<std::string> words(given.begin(), given.end());
  for (const std::string& option : front_end_options) {
    if (!is_front_end) words.emplace_back("-Xclang");
    words.push_back(option);
  }
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  // This removes the output that clang has begun.
  sys::RunInterruptHandlers();
  execv("/proc/self/exe", arguments.data());
}

}  // namespace

ExtendedSource::ExtendedSource(Module& module) : module_(module) {
  if (const char* path = std::getenv(addition_variable)) added_ = content_of_file(path).value_or("");
}

void ExtendedSource::compile_again(StringRef addition, Types described) {
  const std::string& path = module_.getSourceFileName();
  const std::string added = added_ + addition.str();
  const auto source = content_of_file(path);
  const auto command_line = content_of_file("/proc/self/cmdline");
  const auto added_path = file_in_memory(added);
  const auto whole_path = source ? file_in_memory(*source + start_of_addition.str() + added) : std::nullopt;
  if (command_line && added_path && whole_path && !StringRef(path).contains(';')) {
    setenv(addition_variable, added_path->c_str(), 1);
    const char* debug =
        described == Types::all ? "-debug-info-kind=unused-types" : "-debug-info-kind=standalone";
    // The first round has shown the warnings.
    start_again(*command_line, {"-remap-file", path + ";" + *whole_path, "-include", "heddle/recipes.hpp",
                                "-load", front_end_plugin(), debug, "-w"});
  }
  module_.getContext().emitError("heddle: cannot compile " + path +
                                 " again, with the code that builds its inputs");
}

}  // namespace heddle::instrument
