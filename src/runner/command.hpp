#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace heddle::runner {

/// A tool, such as a compiler, that runs while we do something else. It is always left to finish.
class Command {
 public:
  struct Result {
    bool succeeded = false;
    /// Standard output and standard error together, without the newlines at the end.
    std::string output;
  };

  /// `environment` holds `NAME=value` entries to add. Throws `UserError` if the tool cannot be started.
  Command(const std::vector<std::string>& words, const std::filesystem::path& directory,
          const std::vector<std::string>& environment = {});
  ~Command() { process_.wait(); }

  Result wait();

 private:
  Process process_;
};

/// How many cores this process may run on.
unsigned usable_cores();

/// The folder of the running executable.
std::filesystem::path own_folder();

}  // namespace heddle::runner
