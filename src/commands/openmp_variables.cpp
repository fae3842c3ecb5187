#include "commands/openmp_variables.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace heddle::commands {
namespace {

bool is_for_openmp(std::string_view entry) {
  return entry.starts_with("OMP_") && entry.find('=') != std::string_view::npos;
}

std::string name_in(const std::string& entry) { return entry.substr(0, entry.find('=')); }

}  // namespace

std::vector<std::string> openmp_variables() {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; entry++)
    if (is_for_openmp(*entry)) entries.emplace_back(*entry);
  std::ranges::sort(entries);
  return entries;
}

void set_openmp_variables(const std::vector<std::string>& entries) {
  for (const std::string& entry : openmp_variables()) unsetenv(name_in(entry).c_str());
  for (const std::string& entry : entries) {
    if (!is_for_openmp(entry)) continue;
    const std::string name = name_in(entry);
    setenv(name.c_str(), entry.substr(name.size() + 1).c_str(), 1);
  }
}

}  // namespace heddle::commands
