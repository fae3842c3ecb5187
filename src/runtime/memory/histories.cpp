#include "runtime/memory/histories.hpp"

#include "runtime/memory/tags.hpp"

namespace heddle::rt::inline memory {
namespace {

Cell& add_cell(Range range, Value held) {
  Histories& histories = part<Histories>();
  Cell& cell = run_arena().copy(Cell{.range = range, .next = histories.by_address.get(range.address)});
  cell.writes.push(&run_arena().copy(Write{.value = held}));
  for_each_cell(range, [&](Cell& other) {
    other.overlapping.push(&cell);
    cell.overlapping.push(&other);
  });
  line_at(range.address).cell_starts |= bit_in_line(range.address);
  histories.by_address[range.address] = &cell;
  histories.all.push(&cell);
  return cell;
}

void update_candidates_for_last(Cell& cell, Write& added, const Write& previous) {
  std::uint32_t& contested = part<Histories>().contested;
  if (cell.is_contested()) contested--;
  cell.could_be_last.remove_if([&](const Write* write) {
    return write->tick <= current_clock()[write->rank] || (added.is_update && write == &previous);
  });
  cell.could_be_last.push(&added);
  if (!cell.is_contested()) return;
  contested++;
  // A plain access has to come to the runtime now.
  clear_tags(cell.range);
}

}  // namespace

Cell* find_cell(Range range) {
  Cell* cell = part<Histories>().by_address.get(range.address);
  while (cell != nullptr && cell->range != range) cell = cell->next;
  return cell;
}

Cell& cell_holding(Range range, Value held) {
  Cell* known = find_cell(range);
  if (known == nullptr) return add_cell(range, held);
  known->write_behind(0).value = held;
  return *known;
}

Write& add_write(Cell& cell, std::uint32_t missed, const Write& write) {
  Write& added = run_arena().copy(write);
  added.rank = current().rank;
  added.tick = current_clock()[added.rank];
  added.time = current_time();
  update_candidates_for_last(cell, added, cell.write_behind(missed));
  cell.writes.insert(cell.writes.size() - missed, &added);
  cell.has_unordered_writes |= !current_clock().covers(cell.written);
  cell.written.raise(added.rank, added.tick);
  return added;
}

bool has_contested_cell(Range range) {
  if (part<Histories>().contested == 0) return false;
  bool is_found = false;
  for_each_cell(range, [&](const Cell& cell) { is_found |= cell.is_contested(); });
  return is_found;
}

}  // namespace heddle::rt::inline memory
