#include "runtime/memory/lines.hpp"

#include "runtime/base/containers.hpp"
#include "runtime/core/modules.hpp"
#include "runtime/core/recorder.hpp"

namespace heddle::rt {
namespace {

constinit Buffer<Line, 1 << 23> lines;

/// One more than the line's position in `lines`, or 0.
std::uint32_t& entry_for(Word address) {
  return pointer_to<std::uint32_t>(layout::line_index)[(address & abi::tag_mask) / layout::line_size];
}

}  // namespace

void reset_lines() {
  for (const Line& line : lines) entry_for(line.address) = 0;
  lines.clear();
}

std::span<Line> all_lines() { return {lines.begin(), lines.end()}; }

Line* find_line(Word address) {
  if (lines.empty()) return nullptr;
  const std::uint32_t entry = entry_for(address);
  return entry == 0 ? nullptr : &lines[entry - 1];
}

Line& line_at(Word address) {
  std::uint32_t& entry = entry_for(address);
  if (entry == 0) {
    if (lines.full()) cut_run(calling_site(), GapKind::race_memory_limit);
    lines.push({.address = round_down(address, layout::line_size)});
    entry = lines.size();
  }
  return lines[entry - 1];
}

}  // namespace heddle::rt
