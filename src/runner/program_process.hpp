#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>

#include "runner/runner.hpp"

namespace heddle::runner {

/// The tested program's process. It dies with this object, and with heddle.
class ProgramProcess {
 public:
  /// Throws `UserError` if the program cannot be executed.
  ProgramProcess(const Launch& launch, const RunnerOptions& options, int channel,
                 const std::filesystem::path& scratch);
  ~ProgramProcess();
  ProgramProcess(const ProgramProcess&) = delete;
  ProgramProcess& operator=(const ProgramProcess&) = delete;

  [[nodiscard]] bool has_ended();
  void wait_for_end();
  /// Whether that process is this one or one that it forked. The channel's word is not enough to signal it.
  [[nodiscard]] bool owns(pid_t process) const;
  /// Whether the system would not let address randomisation be turned off.
  [[nodiscard]] static bool is_randomized();
  /// What the loader or the runtime wrote to standard error outside a run.
  [[nodiscard]] std::string complaints() const;

 private:
  pid_t id_ = 0;
  bool ended_ = false;
  bool has_own_group_;
  int error_log_;
};

}  // namespace heddle::runner
