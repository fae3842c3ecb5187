#include "runner/command.hpp"

#include <sched.h>

namespace heddle::runner {

Command::Command(const std::vector<std::string>& words, const std::filesystem::path& directory,
                 const std::vector<std::string>& environment)
    : process_({.command = words,
                .directory = directory,
                .environment = environment,
                .input = Connection::nothing,
                .output = Connection::log,
                .errors = Connection::log}) {}

Command::Result Command::wait() {
  const bool succeeded = process_.wait();
  return {succeeded, process_.log()};
}

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::filesystem::path own_folder() { return std::filesystem::read_symlink("/proc/self/exe").parent_path(); }

}  // namespace heddle::runner
