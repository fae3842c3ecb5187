// The streams of the C++ library, as its ABI and its inline functions fix them.
#pragma once

#include "runtime/base/process.hpp"

namespace heddle::rt::inline entry {

inline constexpr Word stream_base_size = 264;
/// The precision, the width and the flags lie together.
inline constexpr Word stream_format_offset = 8;
inline constexpr Word stream_format_size = 20;
inline constexpr Word stream_locale_offset = 208;
inline constexpr Word stream_buffer_offset = 232;
inline constexpr Word stream_buffer_size = 64;
inline constexpr Word get_start_offset = 8;
inline constexpr Word put_start_offset = 32;
inline constexpr Word put_next_offset = 40;
inline constexpr Word put_end_offset = 48;
/// Where a virtual table holds the offset of the virtual base.
inline constexpr Word base_offset_in_table = 24;
/// And that of the whole object.
inline constexpr Word top_offset_in_table = 16;

/// Where a `stdio_sync_filebuf` and a `filebuf` keep their `FILE*`.
inline constexpr Word file_of_stdio_buffer = 64;
inline constexpr Word file_of_file_buffer = 104;
/// In the virtual table of a `streambuf`.
inline constexpr unsigned underflow_slot = 9;
inline constexpr unsigned overflow_slot = 13;

}  // namespace heddle::rt::inline entry
