#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace heddle::runner {

/// A tool, such as a compiler, that runs while we do something else.
class Command {
 public:
  struct Result {
    bool succeeded = false;
    /// Standard output and standard error together.
    std::string output;
  };

  /// `environment` holds `NAME=value` entries to add. Throws `UserError` if the tool cannot be started.
  Command(const std::vector<std::string>& words, const std::filesystem::path& directory,
          const std::vector<std::string>& environment = {});
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  ~Command();

  Result wait();

 private:
  pid_t process_ = 0;
  int output_ = -1;
};

/// Those that this process may run on.
unsigned usable_cores();

/// The folder of the running executable.
std::filesystem::path own_folder();

}  // namespace heddle::runner
