#pragma once

#include <vector>

#include "report/report.hpp"

namespace heddle::report {

/// Without those in system headers and in heddle's models. `own_frame` is the first, even if it is one such.
inline std::vector<SourceLine> folded_frames(const CallStack& stack) {
  std::vector<SourceLine> frames;
  for (const SourceLine& frame : stack.frames)
    if (frame.in_user_code || &frame == &stack.own_frame()) frames.push_back(frame);
  return frames;
}

}  // namespace heddle::report
