#include "runtime/memory/lines.hpp"

#include "runtime/base/containers.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"

namespace heddle::rt::inline memory {
namespace {

/// One more than the line's position in `Lines::all`, or 0.
std::uint32_t& entry_for(Word address) {
  return pointer_to<std::uint32_t>(layout::line_index)[(address & abi::tag_mask) / layout::line_size];
}

}  // namespace

Lines::~Lines() {
  for (const Line& line : all) entry_for(line.address) = 0;
}

void index_lines() {
  const auto& lines = part<Lines>().all;
  for (Word i = 0; i < lines.size(); i++) entry_for(lines[i].address) = i + 1;
}

void remove_line(Line& line) {
  auto& lines = part<Lines>().all;
  const Word address = line.address;
  line = lines.back();
  entry_for(line.address) = entry_for(address);
  entry_for(address) = 0;
  lines.pop();
}

Range index_entries_of(Range range) {
  return {address_of(&entry_for(range.address)), range.size / layout::line_size * sizeof(std::uint32_t)};
}

Line* find_line(Word address) {
  const auto& lines = part<Lines>().all;
  if (lines.empty()) return nullptr;
  const std::uint32_t entry = entry_for(address);
  return entry == 0 ? nullptr : &lines[entry - 1];
}

Line& line_at(Word address) {
  auto& lines = part<Lines>().all;
  std::uint32_t& entry = entry_for(address);
  if (entry == 0) {
    if (lines.full()) cut_run(calling_site(), GapKind::race_memory_limit);
    lines.push({.address = round_down(address, layout::line_size)});
    entry = lines.size();
  }
  return lines[entry - 1];
}

}  // namespace heddle::rt::inline memory
