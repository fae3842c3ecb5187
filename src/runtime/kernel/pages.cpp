#include "runtime/kernel/pages.hpp"

#include <utility>

#include "runtime/memory/lines.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

/// Remembering an access takes several bytes for each byte of it.
constexpr Word max_remembered_bytes = 4 * layout::megabyte;

/// Calls `visit(line)` for each line that has a record.
template <class Visit>
void for_each_known_line(Range pages, Visit visit) {
  const auto& lines = part<Lines>().all;
  if (pages.size / layout::line_size <= lines.size()) {
    for_each_line(pages, [&](Line& line, Word /*bytes*/) { visit(line); });
    return;
  }
  for (Line& line : lines)
    if (layout::holds(pages, line.address)) visit(line);
}

}  // namespace

void step_on_watched(Range range) {
  if (alone()) return;
  const Range name = stable_name(range);
  Word start = name.end();
  Word end = name.address;
  for (const Range watched : channel->test.watched) {
    if (!watched.overlaps(name)) continue;
    start = std::min(start, watched.address);
    end = std::max(end, watched.end());
  }
  if (start < end)
    perform(calling_site(), {.accesses = {Use{{Space::kernel_object, {start, end - start}}, Mode::write}}});
}

void end_pages(Range range) {
  if (alone()) return;
  // The race detector forgives a library's `free`, and these pages are no heap block.
  const bool was_in_library = std::exchange(in_library(), false);
  for_each_known_line(range, [](const Line& line) {
    const Use use = {{Space::memory, {line.address, layout::line_size}}, Mode::destroy};
    perform(calling_site(), {.visibility = Visibility::never, .accesses = {use}});
  });
  in_library() = was_in_library;
}

void access_pages(Range range, Mode mode, bool is_unpublished) {
  // A library, such as the loader, may hand its new pages on by means that heddle cannot see.
  if (alone() || (is_unpublished && in_library())) return;
  if (range.size <= max_remembered_bytes) {
    // Pages need not lie within one object, so there are no bounds for `perform` to check.
    check_for_race(calling_site(), range, mode == Mode::read ? Touching::read : Touching::write, nullptr);
  } else if (!is_unpublished) {
    add_gap(calling_site(), GapKind::not_followed,
            {"a change to more than 4 MB of pages that other threads may use"});
  }
}

bool pages_have_shadows(Range range) {
  Word shadowed = 0;
  for_each_known_line(range, [&](const Line& line) { shadowed |= line.shadowed; });
  return shadowed != 0;
}

void clear_page_shadows(Range range) {
  for_each_known_line(range, [](Line& line) { line.shadowed = 0; });
}

void forget_pages(Range range) {
  for_each_known_line(range, [](Line& line) { line = {.address = line.address, .shadows = line.shadows}; });
}

}  // namespace heddle::rt::inline kernel
