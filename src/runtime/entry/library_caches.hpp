// The C++ library fills the caches of its `ctype<char>` on demand and with no lock, partly from inline code.
// That would be a race between threads that share nothing of their own, such as two that each build a
// `std::regex`.
#pragma once

namespace heddle::rt::inline entry {

/// Before the first run. Threads then only read the caches.
void fill_library_caches();

}  // namespace heddle::rt::inline entry
