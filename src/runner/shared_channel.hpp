#pragma once

#include "runner/runner.hpp"
#include "support/process.hpp"
#include "trace/channel.hpp"

namespace heddle::runner {

/// The engine's side of a channel: its memory, and the translation to and from the wire form.
class SharedChannel {
 public:
  SharedChannel();
  ~SharedChannel();
  SharedChannel(const SharedChannel&) = delete;
  SharedChannel& operator=(const SharedChannel&) = delete;

  [[nodiscard]] int descriptor() const { return descriptor_.get(); }
  wire::Channel* operator->() const { return channel_; }

  /// Writes all that a new process reads as it starts, and clears what the last one left.
  void prepare_start(const Launch& launch, const RunnerOptions& options,
                     const std::filesystem::path& scratch);
  void put_test(const Test& test);

  [[nodiscard]] ProgramMap read_program_map() const;
  /// The caller must validate the trace.
  [[nodiscard]] Trace view_trace() const;

 private:
  Descriptor descriptor_;
  wire::Channel* channel_;
};

}  // namespace heddle::runner
