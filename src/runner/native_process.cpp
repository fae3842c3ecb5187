#include "runner/native_process.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include "trace/channel.hpp"

namespace heddle::runner {
namespace {

/// With an unlimited stack, the kernel maps libraries where the runtime keeps its tags.
constexpr std::uint64_t stack_bytes = 8 << 20;
constexpr std::size_t max_error_bytes = 1000;

ProcessOptions options_for(const Launch& launch, const std::vector<std::string>& wrapper, int channel,
                           const std::filesystem::path& scratch) {
  ProcessOptions options = {
      .command = wrapper,
      .environment =
          {std::string(wire::channel_variable) + "=" + std::to_string(Process::shared_descriptor),
           // The kernel checks a thread's restartable-sequence area, which rewinding would overwrite.
           "GLIBC_TUNABLES=glibc.pthread.rseq=0",
           // Lazy binding would be undone, and so done again, in every run.
           "LD_BIND_NOW=1"},
      .shared = channel,
      .dies_with_heddle = true,
      .fixed_addresses = true,
      .limits = {{RLIMIT_STACK, stack_bytes}, {RLIMIT_CORE, 0}}};
  options.command.push_back(std::filesystem::absolute(launch.executable));
  options.command.insert(options.command.end(), launch.arguments.begin(), launch.arguments.end());
  if (!launch.allow_side_effects) {
    options.directory = scratch;
    // Each run has its own copy of this folder.
    options.environment.emplace_back("TMPDIR=/tmp");
  }
  // A wrapper, such as a debugger, keeps the terminal.
  if (wrapper.empty()) {
    options.own_group = true;
    options.input = Connection::nothing;
    options.output = Connection::nothing;
    options.errors = Connection::log;
  }
  return options;
}

}  // namespace

NativeProcess::NativeProcess(const Launch& launch, const RunnerOptions& options, int channel,
                             const std::filesystem::path& scratch)
    : process_(options_for(launch, options.wrapper, channel, scratch)) {}

bool NativeProcess::owns(pid_t id) const { return id > 0 && getpgid(id) == process_.id(); }

std::string NativeProcess::errors() const { return process_.log(max_error_bytes); }

}  // namespace heddle::runner
