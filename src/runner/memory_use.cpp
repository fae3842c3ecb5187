#include "runner/memory_use.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

namespace heddle::runner {
namespace {

constexpr std::uint64_t kilobyte = 1024;

std::ifstream open_status(pid_t process, const std::string& name) {
  return std::ifstream("/proc/" + std::to_string(process) + "/" + name);
}

/// Each page is divided among the processes that have it.
std::uint64_t proportional_bytes_of(pid_t process) {
  std::ifstream rollup = open_status(process, "smaps_rollup");
  for (std::string word; rollup >> word;) {
    std::uint64_t kilobytes = 0;
    if (word == "Pss_Anon:" && rollup >> kilobytes) return kilobytes * kilobyte;
  }
  return private_bytes_of(process);
}

std::vector<pid_t> family_of(pid_t process) {
  std::vector<pid_t> family = {process};
  for (std::size_t i = 0; i < family.size(); i++) {
    std::ifstream children = open_status(family[i], "task/" + std::to_string(family[i]) + "/children");
    for (pid_t child = 0; children >> child;) family.push_back(child);
  }
  return family;
}

}  // namespace

std::uint64_t private_bytes_of(pid_t process) {
  std::uint64_t mapped = 0;
  std::uint64_t resident = 0;
  std::uint64_t shared = 0;
  open_status(process, "statm") >> mapped >> resident >> shared;
  return (resident - std::min(resident, shared)) * sysconf(_SC_PAGESIZE);
}

std::uint64_t private_bytes_of_family(pid_t process, std::uint64_t exact_above) {
  const std::vector<pid_t> family = family_of(process);
  const auto sum = [&](auto bytes_of) {
    std::uint64_t total = 0;
    for (const pid_t member : family) total += bytes_of(member);
    return total;
  };
  const std::uint64_t most = sum(private_bytes_of);
  return most > exact_above && family.size() > 1 ? sum(proportional_bytes_of) : most;
}

}  // namespace heddle::runner
