// What would let a search finish that ran out of time.
#pragma once

#include <cstdint>
#include <string>

#include "trace/gap.hpp"
#include "trace/program_map.hpp"
#include "trace/trace.hpp"

namespace heddle::report {

struct Forecast {
  /// For the whole search; 0 if there is no estimate. The time is at the pace that the search has had.
  std::uint64_t runs = 0;
  double seconds = 0;
  /// Otherwise the search probably needs longer, by an unknown factor.
  bool is_settled = false;
  /// From `what_to_make_smaller`.
  std::string advice;
};

/// Which threads and which lines make most of the run's steps and of its branches on inputs. Empty if it has
/// none.
std::string what_to_make_smaller(const ProgramMap& program, const Trace& trace);

/// In place of the sentence of a `time_limit` gap. `is_one_of_several` if other tests share the time.
std::string sentence_for(const Gap& time_limit, const Forecast& forecast, double seconds_so_far,
                         bool is_one_of_several);

}  // namespace heddle::report
