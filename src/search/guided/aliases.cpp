#include "search/guided/aliases.hpp"

namespace heddle::search::guided {
namespace {

/// Whether the key is a parameter or the result of a library function. Such keys are not unified, since all
/// that is ever passed to `free` or returned by `malloc` would become one cell.
bool belongs_to_library(std::string_view key, const FlowGraph& graph) {
  const std::size_t start = key.find_first_not_of('*');
  const std::size_t end = key.rfind('#');
  return end != std::string_view::npos && key[start] == '%' &&
         !graph.is_users(key.substr(start + 1, end - start - 1));
}

}  // namespace

Aliases::Aliases(const FlowGraph& graph) : first_fact_(graph.map().facts.data()) {
  using Kind = Fact::Kind;
  const std::vector<Fact>& facts = graph.map().facts;
  for (const Fact& fact : facts) {
    if (fact.kind != Kind::alias || belongs_to_library(fact.key, graph)) continue;
    for (const std::string& other : fact.uses)
      if (!belongs_to_library(other, graph)) unify(named(fact.key), named(other));
  }
  for (const Fact& fact : facts) {
    FactInfo& info = facts_.emplace_back();
    if (fact.kind == Kind::write || fact.kind == Kind::side || fact.kind == Kind::dispatch)
      for (const std::string& key : fact.uses) info.uses.push_back(named(key));
    if (fact.kind == Kind::read || fact.kind == Kind::write || fact.kind == Kind::lock ||
        fact.kind == Kind::unlock)
      info.cell = named(fact.key);
    if (!graph.is_users(graph.function_of(fact.block))) continue;
    if (fact.kind == Kind::write) cells_[index(info.cell)].writes.push_back(&fact);
    if (fact.kind == Kind::read) cells_[index(info.cell)].reads.push_back(&fact);
  }
}

Cell Aliases::make_cell(bool is_shared) {
  const auto cell = static_cast<Cell>(cells_.size());
  cells_.push_back({.parent = cell, .is_shared = is_shared});
  return cell;
}

Cell Aliases::named(std::string_view key) {
  const std::size_t stars = std::min(key.find_first_not_of('*'), key.size());
  key.remove_prefix(stars);
  const auto [entry, is_new] = by_key_.try_emplace(key);
  if (is_new) entry->second = make_cell(!key.starts_with('%') && !key.starts_with('&'));
  Cell cell = find(entry->second);
  for (std::size_t star = 0; star < stars; star++) {
    if (cells_[index(cell)].pointee == Cell::none) {
      const Cell pointee = make_cell(true);
      cells_[index(cell)].pointee = pointee;
    }
    cell = find(cells_[index(cell)].pointee);
  }
  return cell;
}

Cell Aliases::find(Cell cell) {
  while (cells_[index(cell)].parent != cell) {
    Cell& parent = cells_[index(cell)].parent;
    parent = cells_[index(parent)].parent;
    cell = parent;
  }
  return cell;
}

void Aliases::unify(Cell a, Cell b) {
  while (b != Cell::none && find(a) != find(b)) {
    CellInfo& kept = cells_[index(find(a))];
    CellInfo& merged = cells_[index(find(b))];
    merged.parent = kept.parent;
    kept.is_shared = kept.is_shared || merged.is_shared;
    if (kept.pointee == Cell::none) std::swap(kept.pointee, merged.pointee);
    a = kept.pointee;
    b = merged.pointee;
  }
}

}  // namespace heddle::search::guided
