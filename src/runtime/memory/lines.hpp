// What the runtime knows about each 64 bytes of memory. Only lines that need it have a record.
#pragma once

#include <algorithm>
#include <span>

#include "runtime/base/layout.hpp"
#include "runtime/base/process.hpp"

namespace heddle::rt::inline memory {

struct AccessRecord;

struct Line {
  Word address;
  /// A bit for each byte that has an entry in `shadows`.
  Word shadowed;
  /// A bit for each byte at which an atomic write has started.
  Word atomic_starts;
  /// A bit for each byte at which a `Cell` starts.
  Word cell_starts;
  /// For each byte, which byte of which expression it holds; see shadows.cpp.
  std::uint32_t* shadows;
  /// For each 8 bytes, the accesses that a later one could race with.
  AccessRecord* accesses[layout::line_size / sizeof(Word)];
};

struct Lines : RunPart<Lines> {
  /// Clears their entries in the index at `layout::line_index`.
  ~Lines();

  RunBuffer<Line, 1 << 23> all;
};

/// Null if the line has no record.
Line* find_line(Word address);
Line& line_at(Word address);
/// For a line of freed memory, which no access will reach again. It is in races.cpp, with the records.
void recycle_accesses(Line& line);
/// Another line takes its place in `Lines::all`.
void remove_line(Line& line);
/// Where the index has the entries for these whole lines.
Range index_entries_of(Range range);
/// After `Lines::all` has been restored.
void index_lines();

inline Word bit_in_line(Word address) { return Word{1} << (address % layout::line_size); }

/// The bits, for the line at `line_address`, of the bytes in `range`.
inline Word bytes_in_line(Word line_address, Range range) {
  const Word first = std::max(range.address, line_address) - line_address;
  const Word count = std::min(range.end() - line_address, layout::line_size) - first;
  return (count == layout::line_size ? ~Word{0} : (Word{1} << count) - 1) << first;
}

/// Calls `visit(line, bytes)` for each line in `range` that has a record.
template <class Visit>
void for_each_line(Range range, Visit visit) {
  if (range.size == 0) return;
  for (Word at = round_down(range.address, layout::line_size); at < range.end(); at += layout::line_size)
    if (Line* line = find_line(at)) visit(*line, bytes_in_line(at, range));
}

}  // namespace heddle::rt::inline memory
