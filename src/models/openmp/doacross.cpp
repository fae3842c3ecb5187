// Loops with `ordered depend(source)` and `ordered depend(sink: ...)`.
#include "openmp.hpp"

namespace heddle::openmp {

/// libomp's `kmp_dim`. Clang numbers each loop of the nest from 0 in steps of 1, and gives the number of its
/// iterations as the upper bound.
struct Dimension {
  std::int64_t lower;
  std::int64_t upper;
  std::int64_t stride;

  [[nodiscard]] std::int64_t size() const { return upper > lower ? upper - lower : 0; }
};

struct DoacrossLoop {
  DoacrossLoop* next;
  unsigned number;
  Dimension* dimensions;
  int dimension_count;
  /// For each iteration. The team's mutex guards it.
  bool* has_posted;
};

namespace {

DoacrossLoop& add_loop(Team& team, unsigned number, const Dimension* dimensions, int count) {
  DoacrossLoop& loop = *allocate<DoacrossLoop>();
  loop = {team.doacross_loops, number, allocate<Dimension>(count), count, nullptr};
  std::size_t iterations = 1;
  for (int i = 0; i < count; i++) {
    loop.dimensions[i] = dimensions[i];
    iterations *= dimensions[i].size();
  }
  loop.has_posted = allocate<bool>(iterations + 1);
  team.doacross_loops = &loop;
  return loop;
}

/// Null if the loop has no such iteration, or only one thread.
bool* flag_of(const DoacrossLoop* loop, const std::int64_t* iteration) {
  if (loop == nullptr) return nullptr;
  std::size_t position = 0;
  for (int i = 0; i < loop->dimension_count; i++) {
    const Dimension& dimension = loop->dimensions[i];
    if (iteration[i] < dimension.lower || iteration[i] >= dimension.upper) return nullptr;
    position = position * dimension.size() + (iteration[i] - dimension.lower);
  }
  return &loop->has_posted[position];
}

}  // namespace

void free_doacross_loops(Team& team) {
  while (DoacrossLoop* loop = team.doacross_loops) {
    team.doacross_loops = loop->next;
    std::free(loop->dimensions);
    std::free(loop->has_posted);
    std::free(loop);
  }
}

HEDDLE_ENTRY void __kmpc_doacross_init(const Construct* /*construct*/, GlobalId /*id*/, int count,
                                       const Dimension* dimensions) {
  Member& member = current_member();
  Team& team = *member.task.team;
  if (team.size == 1) return;
  member.doacross_loops++;
  pthread_mutex_lock(&team.mutex);
  DoacrossLoop* loop = team.doacross_loops;
  while (loop != nullptr && loop->number != member.doacross_loops) loop = loop->next;
  member.doacross = loop != nullptr ? loop : &add_loop(team, member.doacross_loops, dimensions, count);
  pthread_mutex_unlock(&team.mutex);
}

HEDDLE_ENTRY void __kmpc_doacross_wait(const Construct* /*construct*/, GlobalId /*id*/,
                                       const std::int64_t* iteration) {
  const Member& member = current_member();
  Team& team = *member.task.team;
  const bool* has_posted = flag_of(member.doacross, iteration);
  if (has_posted == nullptr) return;
  pthread_mutex_lock(&team.mutex);
  while (!*has_posted) pthread_cond_wait(&team.has_changed, &team.mutex);
  pthread_mutex_unlock(&team.mutex);
}

HEDDLE_ENTRY void __kmpc_doacross_post(const Construct* /*construct*/, GlobalId /*id*/,
                                       const std::int64_t* iteration) {
  const Member& member = current_member();
  Team& team = *member.task.team;
  bool* has_posted = flag_of(member.doacross, iteration);
  if (has_posted == nullptr) return;
  pthread_mutex_lock(&team.mutex);
  *has_posted = true;
  pthread_cond_broadcast(&team.has_changed);
  pthread_mutex_unlock(&team.mutex);
}

HEDDLE_ENTRY void __kmpc_doacross_fini() {}

}  // namespace heddle::openmp
