#pragma once

#include <filesystem>
#include <string>

#include "runner/runner.hpp"
#include "support/process.hpp"

namespace heddle::runner {

/// The process of a C or C++ program under test, with the workers that its runtime forks. All of them die
/// with this object, and with heddle.
class NativeProcess {
 public:
  /// Throws `StartError` if the program cannot be executed.
  NativeProcess(const Launch& launch, const RunnerOptions& options, int channel,
                const std::filesystem::path& scratch);
  ~NativeProcess() { process_.kill_group(); }

  [[nodiscard]] bool has_ended() { return process_.has_ended(); }
  [[nodiscard]] pid_t id() const { return process_.id(); }
  void wait() { process_.wait(); }
  /// Whether the id is that of this process or of a worker. Ask before signalling an id from the channel,
  /// which the program can overwrite.
  [[nodiscard]] bool owns(pid_t id) const;
  /// What the loader or the runtime wrote to standard error outside a run.
  [[nodiscard]] std::string errors() const;

 private:
  Process process_;
};

}  // namespace heddle::runner
