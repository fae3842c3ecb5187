// The axiom SC of Lahav, Vafeiadis, Kang, Hur and Dreyer, "Repairing Sequential Consistency in C/C++11"
// (PLDI 2017): psc is acyclic, where
//
//     scb = sb | sb≠loc; hb; sb≠loc | hb=loc | mo | rb
//     psc = ([SC] | [F]; hb?); scb; ([SC] | hb?; [F])  |  [F]; (hb | hb; eco; hb); [F]
//
// and F are the seq_cst fences. A thread's seq_cst steps are ordered by sb, so of each thread only the last
// that qualifies needs an edge.
#include <algorithm>

#include "consistency/axioms.hpp"

namespace heddle::consistency {
namespace {

class PartialSc {
 public:
  PartialSc(const ExecutionGraph& graph, OrderSolver& solver, bool has_fences)
      : graph_(graph),
        solver_(solver),
        has_fences_(has_fences),
        first_node_(solver.add_nodes(graph.size())),
        to_writes_(solver.add_ladder()),
        to_reads_(has_fences ? solver.add_ladder() : to_writes_) {}

  void add(Position step) {
    const Vertex& vertex = graph_[step];
    if (vertex.is_seq_cst && vertex.previous != nowhere) link(graph_[vertex.previous].last_seq_cst, step);
    if (vertex.is_fence) add_fence(step);
    if (vertex.cell == CellId::none) return;
    if (vertex.is_seq_cst) add_seq_cst_access(step);
    if (has_fences_) add_access_after_fences(step);
  }

 private:
  [[nodiscard]] OrderSolver::Node node(Position step) const { return first_node_ + step; }

  void link(Position from, Position to) {
    if (from != nowhere) solver_.add_edge(node(from), node(to));
  }

  /// Calls `visit(last, has_ended)` for each other thread's last step that happens before `step`.
  template <class Visit>
  void for_each_thread_before(Position step, Visit visit) const {
    const Clock view = graph_[graph_[step].view];
    for (std::size_t number = 0; number < view.size(); number++) {
      const auto thread = static_cast<ThreadId>(number);
      if (view[number] == 0 || thread == graph_[step].thread) continue;
      const bool has_ended = view[number] == nowhere;
      visit(has_ended ? graph_.steps_of(thread).back() : view[number] - 1, has_ended);
    }
  }

  void add_seq_cst_access(Position step) {
    const Vertex& vertex = graph_[step];
    // sb≠loc; hb; sb≠loc
    if (vertex.elsewhere != nowhere) {
      for_each_thread_before(vertex.elsewhere, [&](Position last, bool has_ended) {
        const Position bound = has_ended ? last : graph_[last].elsewhere;
        if (bound != nowhere) link(graph_[bound].last_seq_cst, step);
      });
    }
    // hb=loc
    graph_.for_each_visible(step, vertex.cell, false,
                            [&](Position access) { link(graph_[access].last_seq_cst_on_cell, step); });
    // mo and rb
    solver_.add_edge(node(step), to_writes_.after(vertex.observed()));
    if (vertex.written != WriteId::none) solver_.add_edge(to_writes_.at(vertex.written), node(step));
  }

  /// [F]; hb; eco, and [F]; hb to the access itself.
  void add_access_after_fences(Position step) {
    const Vertex& vertex = graph_[step];
    const auto add_from = [&](Position fence) {
      if (fence == nowhere) return;
      if (vertex.is_seq_cst) link(fence, step);
      solver_.add_edge(node(fence), to_writes_.after(vertex.observed()));
      const bool writes = vertex.written != WriteId::none;
      solver_.add_edge(node(fence), writes ? to_reads_.at(vertex.written) : to_reads_.after(vertex.read));
    };
    add_from(vertex.last_seq_cst_fence);
    for_each_thread_before(
        step, [&](Position last, bool /*has_ended*/) { add_from(graph_[last].last_seq_cst_fence); });
  }

  /// hb; [F], from each seq_cst step and from each access that the thread's fence before has not seen.
  void add_fence(Position fence) {
    const Vertex& vertex = graph_[fence];
    const Position before = vertex.previous == nowhere ? nowhere : graph_[vertex.previous].last_seq_cst_fence;
    const auto add_accesses_up_to = [&](Position last) {
      for (Position step = last; step != nowhere; step = graph_[step].previous) {
        if (before != nowhere && graph_.happens_before(step, before)) break;
        const Vertex& access = graph_[step];
        if (access.written != WriteId::none) solver_.add_edge(to_writes_.at(access.written), node(fence));
        if (access.read != WriteId::none) solver_.add_edge(to_reads_.at(access.read), node(fence));
      }
    };
    add_accesses_up_to(vertex.previous);
    for_each_thread_before(fence, [&](Position last, bool /*has_ended*/) {
      link(graph_[last].last_seq_cst, fence);
      add_accesses_up_to(last);
    });
  }

  const ExecutionGraph& graph_;
  OrderSolver& solver_;
  bool has_fences_;
  OrderSolver::Node first_node_;
  /// For mo and rb, which end at a write.
  OrderSolver::Ladder to_writes_;
  /// For the rest of eco, which ends with reads-from and counts only between two fences.
  OrderSolver::Ladder to_reads_;
};

}  // namespace

void require_partial_sc(const ExecutionGraph& graph, OrderSolver& solver) {
  std::size_t seq_cst_threads = 0;
  bool has_fences = false;
  for (std::size_t thread = 0; thread < graph.threads(); thread++) {
    const std::span<const Position> steps = graph.steps_of(static_cast<ThreadId>(thread));
    if (steps.empty()) continue;
    seq_cst_threads += graph[steps.back()].last_seq_cst != nowhere ? 1 : 0;
    has_fences = has_fences || graph[steps.back()].last_seq_cst_fence != nowhere;
  }
  // Within one thread, a cycle would break coherence.
  if (seq_cst_threads < 2) return;
  PartialSc axiom(graph, solver, has_fences);
  for (Position step = 0; step < graph.size(); step++) axiom.add(step);
}

}  // namespace heddle::consistency
