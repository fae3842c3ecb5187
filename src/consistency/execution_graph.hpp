#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "consistency/views.hpp"
#include "trace/test.hpp"

namespace heddle::consistency {

enum class CellId : std::uint32_t { none = UINT32_MAX };
/// Writes are numbered in the order of their events.
enum class WriteId : std::uint32_t { none = UINT32_MAX };

/// A write to a cell. Updates that read one another form a *chain*, which modification order keeps together.
struct Write {
  /// `nowhere` for the cell's initial value.
  Position position = nowhere;
  CellId cell = CellId::none;
  /// The first write of its chain, and how many come before it there.
  WriteId head = WriteId::none;
  std::uint32_t depth = 0;
  /// The update that reads it.
  WriteId next = WriteId::none;
  /// In a head: the last write of the chain.
  WriteId tail = WriteId::none;
  /// What a read that acquires learns.
  ViewId released = ViewId::empty;
};

/// One write must come before another in modification order.
struct Precedence {
  WriteId earlier;
  WriteId later;
};

/// One event must run before another, for a reason other than program order or reads-from.
struct Dependency {
  Position earlier;
  Position later;
};

/// What the graph knows of a step.
struct Vertex {
  /// `none` for a position that holds no step.
  ThreadId thread = ThreadId::none;
  bool is_seq_cst = false;
  bool is_fence = false;
  /// It reads the last write at the time that it runs, and what it writes is then the last.
  bool is_interleaved = false;
  bool is_follow = false;
  CellId cell = CellId::none;
  WriteId read = WriteId::none;
  WriteId written = WriteId::none;
  /// What happens before it in other threads. A thread that has been joined has `nowhere` there.
  ViewId view = ViewId::empty;
  /// For a step `on_cell`: writes to the cell that are known to be no later than `observed`.
  ViewId passed = ViewId::empty;

  // Earlier steps of its thread, or `nowhere`.
  Position previous = nowhere;
  /// The last that is an operation of the program, which may be this step.
  Position last_operation = nowhere;
  /// The last operation that is not on the same cell as `last_operation`.
  Position elsewhere = nowhere;
  /// The last seq_cst step, fence, and access to the same cell. Each may be this step.
  Position last_seq_cst = nowhere;
  Position last_seq_cst_fence = nowhere;
  Position last_seq_cst_on_cell = nowhere;

  /// For an access: the last write in modification order that it is known to have met.
  [[nodiscard]] WriteId observed() const { return written != WriteId::none ? written : read; }
};

/// The events of one thread on one cell, in order.
struct Accessor {
  ThreadId thread;
  std::vector<Position> accesses = {};
  std::vector<Position> reads = {};
  std::vector<Position> writes = {};
};

/// The last of some ordered positions that is before `end`, or `nowhere`.
Position last_before(std::span<const Position> positions, Position end);

/// Events with program order, reads-from and the happens-before that follows from them, as in GenMC
/// (Kokologiannakis et al., PLDI 2019). It has no modification order, but gathers what coherence demands of
/// one.
///
/// Events are added in an order in which each follows all that it depends on, and are taken away in the
/// reverse order. Under `MemoryModel::sc`, every dependency counts as happens-before. Under either
/// model an `expire` happens after all earlier steps and before all later ones: stores become visible in far
/// less time than a thread sleeps.
class ExecutionGraph {
 public:
  /// Keeps the events only if the model and the number of threads stay the same.
  void configure(MemoryModel model, std::size_t threads);
  [[nodiscard]] MemoryModel model() const { return model_; }
  [[nodiscard]] std::size_t threads() const { return views_.threads(); }

  [[nodiscard]] Position size() const { return static_cast<Position>(vertices_.size()); }
  /// `Event::source` is a position in this graph. For a step that is on no cell, `past` has all that it
  /// depends on.
  void add(const Event& event, Clock past);
  /// Leaves the next position empty.
  void skip();
  void truncate(Position length);

  const Vertex& operator[](Position position) const { return vertices_[position]; }
  const Write& operator[](WriteId write) const { return writes_[index(write)]; }
  Clock operator[](ViewId view) const { return views_[view]; }
  [[nodiscard]] std::span<const Write> writes() const { return writes_; }
  /// Of the steps that are `on_cell`.
  [[nodiscard]] std::span<const Position> reads() const { return reads_; }
  /// The position after the last `expire`, or 0.
  [[nodiscard]] Position phase_start() const { return expiries_.empty() ? 0 : expiries_.back() + 1; }
  [[nodiscard]] std::span<const Position> steps_of(ThreadId thread) const { return steps_[index(thread)]; }
  [[nodiscard]] std::span<const Accessor> accessors_of(CellId cell) const {
    return cells_[index(cell)].accessors;
  }
  [[nodiscard]] WriteId initial_write_of(CellId cell) const { return cells_[index(cell)].initial; }
  [[nodiscard]] WriteId tail_of(WriteId write) const { return (*this)[(*this)[write].head].tail; }

  [[nodiscard]] std::span<const Precedence> precedences() const { return precedences_; }
  [[nodiscard]] std::span<const Dependency> dependencies() const { return dependencies_; }
  /// Whether two updates read one write, or some access goes back along a chain. No order mends that.
  [[nodiscard]] bool is_incoherent() const { return first_incoherent_ != nowhere; }
  /// Whether each read takes the last write before it. The graph is then consistent under every model.
  [[nodiscard]] bool is_an_interleaving() const { return first_stale_ == nowhere; }

  [[nodiscard]] bool happens_before(Position a, Position b) const;
  /// Whether `a` comes before `b` in each coherent modification order, for a reason that is quick to see.
  [[nodiscard]] bool must_precede(WriteId a, WriteId b) const;
  /// The same for `write` and the one that `access` has observed.
  [[nodiscard]] bool has_passed(Position access, WriteId write) const;
  /// Whether `a` precedes `b` in one chain, or happens before it.
  [[nodiscard]] bool leads_to(WriteId a, WriteId b) const;

  /// Calls `visit(access)` for each thread's last access to the cell that happens before `step`, or is `step`
  /// if that `counts_itself`.
  template <class Visit>
  void for_each_visible(Position step, CellId cell, bool counts_itself, Visit visit) const {
    const Vertex& vertex = vertices_[step];
    for (const Accessor& accessor : accessors_of(cell)) {
      // `visit` may add views, which moves them all.
      const Clock view = views_[vertex.view];
      const Position own_end = counts_itself ? step + 1 : step;
      const Position end = accessor.thread == vertex.thread ? own_end : view[index(accessor.thread)];
      const Position access = last_before(accessor.accesses, end);
      if (access != nowhere) visit(access);
    }
  }

 private:
  struct Cell {
    /// None while no event is on the cell.
    WriteId initial = WriteId::none;
    WriteId latest = WriteId::none;
    std::vector<Accessor> accessors;
  };

  /// What a step passes on, and what `truncate` needs to take it away.
  struct Bookkeeping {
    /// What the thread's last release fence left, and what its next acquire fence will learn.
    ViewId fenced = ViewId::empty;
    ViewId unfenced = ViewId::empty;
    /// For a step that releases into an object: all that the object then holds, and the step that did so
    /// before.
    ViewId released = ViewId::empty;
    Position* object = nullptr;
    Position previous_release = nowhere;
    std::uint64_t barrier_round = 0;
    WriteId previous_latest = WriteId::none;

    // Sizes before the step.
    std::uint32_t views = 0;
    std::uint32_t writes = 0;
    std::uint32_t precedences = 0;
    std::uint32_t dependencies = 0;
  };

  /// The last steps that released into a lock or the like, and into its readers' side.
  struct Object {
    Position release = nowhere;
    Position shared_release = nowhere;
  };

  struct RangeHash {
    std::size_t operator()(Range range) const { return range.address ^ range.size; }
  };

  [[nodiscard]] Position last() const { return size() - 1; }
  void remove_last();
  CellId cell_for(Range footprint);
  Accessor& accessor_of(CellId cell, ThreadId thread);
  WriteId add_write(Write write);
  ViewId view_including(Position step);
  void learn_step(Position step);
  void learn_view(ViewId view);

  void add_access(const Event& event);
  void add_read(const Event& event);
  void add_coherence();
  void add_written(MemoryOrder order);
  void add_object_access(const Event& event);
  void list_access(MemoryOrder order);
  void add_fence(const Event& event);
  void add_dependencies(Clock past, bool are_synchronising);
  void add_dependency(Position step, bool is_synchronising);
  void add_expiry();
  void synchronise(const Event& event);
  void acquire_from_source(const Event& event);
  void synchronise_through_object(const Event& event);
  /// A call on one descriptor synchronises with a call on them all, whose footprint is wider.
  void acquire_from_overlapping(Range footprint);

  MemoryModel model_ = MemoryModel::sc;
  Views views_;
  std::vector<Vertex> vertices_;
  std::vector<Bookkeeping> books_;
  std::vector<Write> writes_;
  std::vector<Position> reads_;
  std::vector<Position> expiries_;
  /// By thread.
  std::vector<std::vector<Position>> steps_;
  std::vector<Precedence> precedences_;
  std::vector<Dependency> dependencies_;
  Position first_incoherent_ = nowhere;
  Position first_stale_ = nowhere;

  // These outlast their events, since the next run is much like the last.
  std::vector<Cell> cells_;
  std::unordered_map<Range, CellId, RangeHash> cell_ids_;
  std::unordered_map<std::uint64_t, Object> objects_;
  /// By address, and the size of the largest.
  std::vector<Range> call_footprints_;
  std::uint64_t widest_call_ = 0;
};

}  // namespace heddle::consistency
