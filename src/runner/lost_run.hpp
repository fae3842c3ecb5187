#pragma once

#include <span>
#include <string>

#include "trace/trace.hpp"

namespace heddle::runner {

/// How a process responded when it was given the turn.
enum class Reply : std::uint8_t { answered, died, timed_out };

/// Stands in for the trace of a run whose process died, never answered, or left a malformed trace.
class LostRun {
 public:
  /// A trace that is `cut`, and holds nothing but one gap. Unless the run timed out, that gap is `failure`,
  /// with what the process printed as its subject. The trace lasts until the next call.
  Trace trace(Reply reply, GapKind failure, const std::string& errors, std::span<const ThreadName> threads);

 private:
  Node placeholder_;
  GapRecord gap_;
  std::string text_;
};

}  // namespace heddle::runner
