// Parallel regions.
#include <cstdarg>
#include <utility>

#include "openmp.hpp"

namespace heddle::openmp {
namespace {

/// A region takes one argument for each variable that it captures.
constexpr int few_arguments = 6;
constexpr int max_arguments = 128;

Team& make_team(Task* creator, int size) {
  Team& team = *allocate<Team>();
  team.creator = creator;
  team.size = size;
  team.members = allocate<Member>(size);
  if (creator != nullptr) {
    team.level = creator->team->level + 1;
    team.active_level = creator->team->active_level + (size > 1 ? 1 : 0);
  }
  const Settings settings =
      creator != nullptr ? settings_of_member(creator->settings) : settings_from_environment();
  for (int number = 0; number < size; number++) {
    Member& member = team.members[number];
    member.number = number;
    member.task.team = &team;
    member.task.member = &member;
    member.task.settings = settings;
  }
  return team;
}

/// On x86-64 a function ignores the arguments that it has no parameters for.
template <int... Positions>
void call_region(const Team& team, std::int32_t number, std::integer_sequence<int, Positions...> /*all*/) {
  GlobalId id = 0;
  team.region(&id, &number, (Positions < team.argument_count ? team.arguments[Positions] : nullptr)...);
}

void run_team(Team& team) {
  if (team.size > 1) {
    pthread_barrier_init(&team.barrier, nullptr, team.size);
    team.queues_tasks = __heddle_openmp_queues_tasks();
    prepare_shares(team);
  }
  for (int number = 1; number < team.size; number++) start_worker(team.members[number]);
  run_member(team.members[0]);
  // The last comes first, so that the idle workers are in order again.
  for (int number = team.size - 1; number > 0; number--) await_worker(team.members[number]);
  if (team.size > 1) this_thread.outcomes = team.members[0].outcomes;
}

}  // namespace

void free_team(Team* team) {
  free_doacross_loops(*team);
  std::free(team->members);
  std::free(team);
}

void run_member(Member& member) {
  const Team& team = *member.task.team;
  Task* const outer = std::exchange(this_thread.task, &member.task);
  this_thread.pattern = team.pattern.is_chosen ? team.pattern : this_thread.pattern;
  begin_implicit_task(member);
  if (team.argument_count <= few_arguments)
    call_region(team, member.number, std::make_integer_sequence<int, few_arguments>());
  else
    call_region(team, member.number, std::make_integer_sequence<int, max_arguments>());
  end_implicit_task(member);
  this_thread.task = outer;
}

Task& current_task() {
  if (this_thread.task != nullptr) return *this_thread.task;
  clean_up_at_thread_exit();
  this_thread.initial_team = &make_team(nullptr, 1);
  this_thread.task = &this_thread.initial_team->members[0].task;
  return *this_thread.task;
}

Member& member_running(const Task& task) {
  if (task.member == nullptr) __heddle_openmp_need_queue();
  return *task.member;
}

HEDDLE_ENTRY void __kmpc_fork_call(const Construct* /*construct*/, std::int32_t count, Region region, ...) {
  if (count > max_arguments) __heddle_openmp_refuse("an OpenMP region that uses so many variables");
  void* arguments[max_arguments];
  std::va_list list;
  va_start(list, region);
  for (int i = 0; i < count; i++) arguments[i] = va_arg(list, void*);
  va_end(list);

  Task& creator = current_task();
  Team& team = make_team(&creator, size_of_next_team(creator));
  this_thread.requested_size = 0;
  team.region = region;
  team.arguments = arguments;
  team.argument_count = count;
  run_team(team);
  free_team(&team);
}

HEDDLE_ENTRY void __kmpc_push_num_threads(const Construct* /*construct*/, GlobalId /*id*/,
                                          std::int32_t size) {
  this_thread.requested_size = size;
}

/// Where threads run has no effect.
HEDDLE_ENTRY void __kmpc_push_proc_bind() {}

/// A region whose `if` clause is false. The program then calls it itself.
HEDDLE_ENTRY void __kmpc_serialized_parallel() {
  this_thread.task = &make_team(&current_task(), 1).members[0].task;
  this_thread.requested_size = 0;
}

HEDDLE_ENTRY void __kmpc_end_serialized_parallel() {
  Team* const team = current_task().team;
  this_thread.task = team->creator;
  free_team(team);
}

HEDDLE_ENTRY GlobalId __kmpc_global_thread_num() { return 0; }

HEDDLE_ENTRY void __kmpc_barrier() { wait_at_barrier(current_member()); }

HEDDLE_ENTRY std::int32_t __kmpc_master() { return current_member().number == 0 ? 1 : 0; }
HEDDLE_ENTRY void __kmpc_end_master() {}

HEDDLE_ENTRY std::int32_t __kmpc_masked(const Construct* /*construct*/, GlobalId /*id*/,
                                        std::int32_t filter) {
  return current_member().number == filter ? 1 : 0;
}
HEDDLE_ENTRY void __kmpc_end_masked() {}

HEDDLE_ENTRY void __kmpc_copyprivate(const Construct* /*construct*/, GlobalId /*id*/, std::size_t /*size*/,
                                     void* variables, void (*copy)(void* to, void* from),
                                     std::int32_t is_source) {
  Member& member = current_member();
  Team& team = *member.task.team;
  if (is_source != 0) team.copyprivate_source = variables;
  wait_at_barrier(member);
  if (is_source == 0) copy(variables, team.copyprivate_source);
  wait_at_barrier(member);
}

/// Cancellation does nothing unless `OMP_CANCELLATION` turns it on.
HEDDLE_ENTRY std::int32_t __kmpc_cancel() {
  if (current_task().settings.can_cancel) __heddle_openmp_refuse("OpenMP's cancellation");
  return 0;
}
HEDDLE_ENTRY std::int32_t __kmpc_cancellationpoint() { return 0; }

HEDDLE_ENTRY std::int32_t __kmpc_cancel_barrier() {
  wait_at_barrier(current_member());
  return 0;
}

}  // namespace heddle::openmp
