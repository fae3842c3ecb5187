// A block reports itself once and then switches its hook off, for the run or for good.
#pragma once

#include "runtime/base/process.hpp"

namespace heddle::rt::inline base {

struct Coverage : RunPart<Coverage> {
  /// Switches the hooks of all blocks on again, if the test asks for full coverage.
  Coverage();

  /// The switches that stay on throughout this run, and whether their block has been reported.
  RunMap<bool> observed;
};

/// Keeps the block's hook on, so that each entry to the block is seen in this run.
void observe_block(SiteId block);
inline bool is_observed(abi::Site block) {
  return part<Coverage>().observed.find(address_of(block)) != nullptr;
}

/// The running thread enters a block whose hook is on. Returns whether the block is being observed.
bool enter_block(abi::Site block);

/// After an image of the program's data has been made, for tests that do not observe the same blocks.
void keep_observed_blocks_reported();

/// A child process has reported the block.
void note_covered(SiteId block);

}  // namespace heddle::rt::inline base
