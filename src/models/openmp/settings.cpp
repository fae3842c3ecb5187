// The environment variables of OpenMP, and the functions that ask about threads and change settings.
#include <strings.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <ctime>

#include "openmp.hpp"

namespace heddle::openmp {
namespace {

constexpr int decimal = 10;
constexpr double nanosecond = 1e-9;
/// In an `omp_sched_t`.
constexpr std::uint32_t monotonic_modifier = 0x80000000;

/// Null if the variable is empty.
const char* variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : nullptr;
}

int number_in(const char* text) { return static_cast<int>(std::strtol(text, nullptr, decimal)); }
bool is_true(const char* text) { return text != nullptr && (strcasecmp(text, "true") == 0 || *text == '1'); }

/// What follows the separator. Null if there is none.
const char* after(const char* text, char separator) {
  const char* found = std::strchr(text, separator);
  return found != nullptr ? found + 1 : nullptr;
}

void take_team_size(Settings& settings, const char* sizes) {
  if (sizes == nullptr) return;
  settings.team_size = std::max(number_in(sizes), 0);
  settings.is_team_size_given = false;
  settings.nested_team_sizes = after(sizes, ',');
}

void take_schedule(Settings& settings, const char* text) {
  if (text == nullptr) return;
  if (const char* kind = after(text, ':')) text = kind;
  const auto is_named = [text](const char* name) { return strncasecmp(text, name, std::strlen(name)) == 0; };
  if (is_named("static")) settings.schedule = Schedule::fixed;
  if (is_named("dynamic")) settings.schedule = Schedule::dynamic;
  if (is_named("guided")) settings.schedule = Schedule::guided;
  if (is_named("auto")) settings.schedule = Schedule::automatic;
  if (const char* size = after(text, ',')) settings.chunk_size = number_in(size);
}

Settings& settings() { return current_task().settings; }

int usual_team_size(const Settings& settings) {
  const int size = settings.team_size != 0 ? settings.team_size : get_nprocs();
  if (!settings.is_team_size_given) __heddle_openmp_assume_team_size(size);
  return size;
}

/// The current task, or the one that made a team around it. Null if there is no such level.
const Task* task_at(int level) {
  const Task* task = &current_task();
  while (task != nullptr && task->team->level != level) task = task->team->creator;
  return task;
}

}  // namespace

Settings settings_from_environment() {
  Settings settings = {.max_active_levels = 1,
                       .thread_limit = INT_MAX,
                       .is_dynamic = is_true(variable("OMP_DYNAMIC")),
                       .can_cancel = is_true(variable("OMP_CANCELLATION"))};
  take_team_size(settings, variable("OMP_NUM_THREADS"));
  take_schedule(settings, variable("OMP_SCHEDULE"));
  if (settings.nested_team_sizes != nullptr || is_true(variable("OMP_NESTED")))
    settings.max_active_levels = INT_MAX;
  if (const char* levels = variable("OMP_MAX_ACTIVE_LEVELS")) settings.max_active_levels = number_in(levels);
  if (const char* limit = variable("OMP_THREAD_LIMIT")) settings.thread_limit = std::max(number_in(limit), 1);
  return settings;
}

Settings settings_of_member(const Settings& of_creator) {
  Settings settings = of_creator;
  take_team_size(settings, settings.nested_team_sizes);
  return settings;
}

int size_of_next_team(const Task& creator) {
  const Settings& settings = creator.settings;
  if (creator.team->active_level >= settings.max_active_levels) {
    if (!settings.is_nesting_given) __heddle_openmp_assume("gives a nested parallel region one thread");
    return 1;
  }
  if (settings.is_dynamic) __heddle_openmp_assume("makes no team smaller than was asked for");
  const int size = this_thread.requested_size > 0 ? this_thread.requested_size : usual_team_size(settings);
  if (creator.team->active_level > 0 && settings.thread_limit != INT_MAX)
    __heddle_openmp_refuse("a nested OpenMP region under OMP_THREAD_LIMIT");
  return std::min(size, settings.thread_limit);
}

HEDDLE_ENTRY int omp_get_thread_num() { return current_member().number; }
HEDDLE_ENTRY int omp_get_num_threads() { return current_task().team->size; }
HEDDLE_ENTRY int omp_get_level() { return current_task().team->level; }
HEDDLE_ENTRY int omp_get_active_level() { return current_task().team->active_level; }
HEDDLE_ENTRY int omp_in_parallel() { return omp_get_active_level() > 0 ? 1 : 0; }
HEDDLE_ENTRY int omp_in_final() { return current_task().is_final ? 1 : 0; }
HEDDLE_ENTRY int omp_in_explicit_task() { return current_task().parent != nullptr ? 1 : 0; }

HEDDLE_ENTRY int omp_get_ancestor_thread_num(int level) {
  const Task* task = task_at(level);
  return task != nullptr ? member_running(*task).number : -1;
}

HEDDLE_ENTRY int omp_get_team_size(int level) {
  const Task* task = task_at(level);
  return task != nullptr ? task->team->size : -1;
}

HEDDLE_ENTRY void omp_set_num_threads(int size) {
  settings().team_size = std::max(size, 1);
  settings().is_team_size_given = true;
}
HEDDLE_ENTRY int omp_get_max_threads() { return usual_team_size(settings()); }
HEDDLE_ENTRY int omp_get_thread_limit() { return settings().thread_limit; }
HEDDLE_ENTRY int omp_get_num_procs() { return get_nprocs(); }

HEDDLE_ENTRY void omp_set_dynamic(int is_on) { settings().is_dynamic = is_on != 0; }
HEDDLE_ENTRY int omp_get_dynamic() { return settings().is_dynamic ? 1 : 0; }
HEDDLE_ENTRY int omp_get_cancellation() { return settings().can_cancel ? 1 : 0; }

HEDDLE_ENTRY void omp_set_max_active_levels(int levels) {
  if (levels < 0) return;
  settings().max_active_levels = levels;
  settings().is_nesting_given = true;
}
HEDDLE_ENTRY int omp_get_max_active_levels() { return settings().max_active_levels; }
HEDDLE_ENTRY int omp_get_supported_active_levels() { return INT_MAX; }
HEDDLE_ENTRY void omp_set_nested(int is_on) { omp_set_max_active_levels(is_on != 0 ? INT_MAX : 1); }
HEDDLE_ENTRY int omp_get_nested() { return settings().max_active_levels > 1 ? 1 : 0; }

HEDDLE_ENTRY void omp_set_schedule(std::uint32_t kind, int chunk_size) {
  settings().schedule = static_cast<Schedule>(kind & ~monotonic_modifier);
  settings().chunk_size = std::max(chunk_size, 0);
}

HEDDLE_ENTRY void omp_get_schedule(Schedule* kind, int* chunk_size) {
  *kind = settings().schedule != Schedule::unset ? settings().schedule : Schedule::dynamic;
  *chunk_size = *kind == Schedule::fixed ? settings().chunk_size : std::max(settings().chunk_size, 1);
}

HEDDLE_ENTRY double omp_get_wtime() {
  timespec now = {};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * nanosecond;
}
HEDDLE_ENTRY double omp_get_wtick() { return nanosecond; }

// There are no places, no priorities, no devices and no league of teams.
HEDDLE_ENTRY int omp_get_proc_bind() { return 0; }
HEDDLE_ENTRY int omp_get_num_places() { return 0; }
HEDDLE_ENTRY int omp_get_place_num() { return -1; }
HEDDLE_ENTRY int omp_get_max_task_priority() { return 0; }
HEDDLE_ENTRY int omp_get_num_devices() { return 0; }
HEDDLE_ENTRY int omp_get_default_device() { return 0; }
HEDDLE_ENTRY int omp_get_device_num() { return 0; }
HEDDLE_ENTRY int omp_get_initial_device() { return 0; }
HEDDLE_ENTRY int omp_is_initial_device() { return 1; }
HEDDLE_ENTRY int omp_get_num_teams() { return 1; }
HEDDLE_ENTRY int omp_get_team_num() { return 0; }

}  // namespace heddle::openmp
