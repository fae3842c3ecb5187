// `taskloop`. Clang opens the task group, and gives one task as a pattern for the others.
#include <algorithm>

#include "tasks.hpp"

namespace heddle::openmp {
namespace {

using Count = std::uint64_t;

enum class Clause : std::int32_t { none, grain_size, task_count };

Count task_count(Clause clause, Count value, Count iterations, int members) {
  // As in libomp.
  constexpr Count tasks_for_each_member = 10;
  value = std::max<Count>(value, 1);
  if (clause == Clause::task_count) return std::min(value, iterations);
  if (clause == Clause::grain_size) return std::max<Count>(iterations / value, 1);
  const Count most = tasks_for_each_member * members;
  if (iterations > most) __heddle_openmp_assume("divides a taskloop into ten tasks for each thread");
  return std::min(most, iterations);
}

/// What lies in the copy's block where `bound` does in the pattern's.
Count& bound_in(const Task& copy, const Task& pattern, const Count* bound) {
  const std::ptrdiff_t offset = reinterpret_cast<const char*>(bound) - reinterpret_cast<char*>(pattern.block);
  return *reinterpret_cast<Count*>(reinterpret_cast<char*>(copy.block) + offset);
}

}  // namespace

HEDDLE_ENTRY void __kmpc_taskloop(const Construct* /*construct*/, GlobalId /*id*/, TaskBlock* block,
                                  int may_defer, const Count* lower, const Count* upper,
                                  std::int64_t /*stride*/, int /*has_no_group*/, Clause clause, Count value,
                                  void (*construct)(TaskBlock* copy, TaskBlock* pattern, int is_last)) {
  Task& pattern = task_of(block);
  const auto iterations = static_cast<std::int64_t>(*upper - *lower + 1);
  const Count tasks = iterations > 0 ? task_count(clause, value, iterations, pattern.team->size) : 0;
  Count next = *lower;
  for (Count number = 0; number < tasks; number++) {
    Task& copy = duplicate(pattern);
    bound_in(copy, pattern, lower) = next;
    next += iterations / tasks + (number < iterations % tasks ? 1 : 0);
    bound_in(copy, pattern, upper) = next - 1;
    if (construct != nullptr) construct(copy.block, block, number + 1 == tasks ? 1 : 0);
    submit(copy, may_defer != 0);
  }
  discard(pattern);
}

}  // namespace heddle::openmp
