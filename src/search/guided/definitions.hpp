#pragma once

#include "search/guided/route.hpp"

namespace heddle::search::guided {

/// A statement that may change which way a fork goes.
struct Definition {
  /// A write, an offer, or a read that others can overtake before its thread writes back.
  const Fact* fact = nullptr;
  /// The less, the likelier to help.
  std::uint32_t doubt = 0;
  /// It must be run by the thread that is at the fork.
  bool is_local = false;
  /// Running it again makes a difference, as with a counter.
  bool adds_up = false;
  /// For a counter, how many times it would have to run to get from 0 to the wanted values; else 0.
  std::uint32_t climb = 0;
};

/// The interprocedural search of the paper's section 6: the writes to all that a fork reads, in any function
/// and thread, through locals, parameters and results. The paper picks one at random. Here they are ranked,
/// by how directly they feed the fork and whether they store a value that it wants.
std::vector<Definition> definitions_for(const Fork& fork, const Analyses& analyses);

}  // namespace heddle::search::guided
