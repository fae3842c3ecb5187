#pragma once

#include "runner/runner.hpp"
#include "trace/channel.hpp"

namespace heddle::runner {

/// The engine's side of a channel: its memory, and the translation to and from the wire form.
class SharedChannel {
 public:
  SharedChannel();
  ~SharedChannel();
  SharedChannel(const SharedChannel&) = delete;
  SharedChannel& operator=(const SharedChannel&) = delete;

  [[nodiscard]] int descriptor() const { return descriptor_; }
  wire::Channel* operator->() const { return channel_; }

  void put_setup(const Launch& launch, const RunnerOptions& options, const std::filesystem::path& scratch);
  void put_threads(std::span<const ThreadName> threads);
  void put_test(const Test& test);

  [[nodiscard]] ProgramMap take_program_map() const;
  /// Not yet validated.
  [[nodiscard]] Trace view_trace() const;

 private:
  int descriptor_;
  wire::Channel* channel_;
};

}  // namespace heddle::runner
