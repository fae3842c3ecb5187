#pragma once

#include "search/guided/flow_graph.hpp"

namespace heddle::search::guided {

/// A set of keys that may name the same memory.
enum class Cell : std::uint32_t { none = UINT32_MAX };

/// May-alias across the whole program, by unification (Steensgaard, POPL 1996): if two pointers may be equal,
/// so may all that they lead to. Fields are told apart by the keys themselves.
class Aliases {
 public:
  explicit Aliases(const FlowGraph& graph);

  /// Of the key of a read, a write or a lock.
  [[nodiscard]] Cell cell_of(const Fact& fact) const { return facts_[number_of(fact)].cell; }
  [[nodiscard]] std::span<const Cell> uses_of(const Fact& fact) const { return facts_[number_of(fact)].uses; }
  [[nodiscard]] std::span<const Fact* const> writes_to(Cell cell) const { return cells_[index(cell)].writes; }
  [[nodiscard]] std::span<const Fact* const> reads_of(Cell cell) const { return cells_[index(cell)].reads; }
  /// Whether more than one thread may see the cell.
  [[nodiscard]] bool is_shared(Cell cell) const { return cells_[index(cell)].is_shared; }

 private:
  struct CellInfo {
    /// In the union-find forest.
    Cell parent;
    Cell pointee = Cell::none;
    bool is_shared = false;
    std::vector<const Fact*> writes;
    std::vector<const Fact*> reads;
  };

  struct FactInfo {
    Cell cell = Cell::none;
    std::vector<Cell> uses;
  };

  [[nodiscard]] std::size_t number_of(const Fact& fact) const { return &fact - first_fact_; }
  Cell make_cell(bool is_shared);
  Cell named(std::string_view key);
  Cell find(Cell cell);
  void unify(Cell a, Cell b);

  const Fact* first_fact_;
  std::unordered_map<std::string_view, Cell> by_key_;
  std::vector<CellInfo> cells_;
  std::vector<FactInfo> facts_;
};

}  // namespace heddle::search::guided
