#pragma once

namespace heddle::rt::inline entry {

/// As the program exits, reports the blocks that nothing points to.
void find_leaks(bool main_has_returned);

}  // namespace heddle::rt::inline entry
