#include "runtime/kernel/processes.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <cerrno>
#include <utility>

#include "runtime/kernel/child_process.hpp"
#include "runtime/kernel/contents.hpp"
#include "runtime/kernel/description.hpp"
#include "runtime/kernel/descriptor_steps.hpp"
#include "runtime/kernel/descriptors.hpp"
#include "runtime/kernel/machine.hpp"
#include "runtime/kernel/mappings.hpp"
#include "runtime/kernel/proxy.hpp"
#include "runtime/kernel/shared_descriptions.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/schedule/helpers.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

constexpr Range name_of_forks = layout::pseudo_object(layout::Pseudo::forks);

Processes& processes() { return part<Processes>(); }

/// Asks for all of the name to be watched, and returns whether it already is.
bool watch_whole(Range name) {
  const auto& watched = channel->test.watched;
  const Range* around = std::ranges::upper_bound(watched, name.address, {}, &Range::end);
  if (around != watched.end() && around->address <= name.address && name.end() <= around->end()) return true;
  if (!recorded().racing.full()) recorded().racing.push(name);
  return false;
}

/// A child reads what real memory holds, so its order has to be that of the steps; see schedule/cells.hpp.
bool order_whole(Range name) {
  return !semantics().reads_from || watch_whole({layout::ordered_names + name.address, name.size});
}

bool is_writable_by_both(const Mapping& mapping) {
  return mapping.is_shared && mapping.protection != PROT_READ;
}

bool has_other_threads() {
  unsigned others = part<Threads>().unjoined - 1;
  for (const Thread& thread : threads_of_run()) others -= thread.is_helper() ? 1 : 0;
  for (const Child* child = processes().children; child != nullptr; child = child->next)
    others += child->is_joined ? 1 : 0;
  return others > 0;
}

/// Ends the run unless all that the child could see of other threads is made of steps.
void require_steps_for_fork() {
  bool is_ready = true;
  if (has_other_threads()) {
    is_ready &= watch_whole(name_of_forks);
    is_ready &= order_whole({0, memory_end});
  }
  for (const Mapping& mapping : part<Mappings>().all) {
    if (!is_writable_by_both(mapping)) continue;
    if (has_symbolic_byte(mapping.range)) refuse_input_between_processes();
    is_ready &= watch_whole(stable_name(mapping.range));
    is_ready &= order_whole(stable_name(mapping.range));
  }
  if (!is_ready) end_run(Outcome::redundant);
}

/// The child may read any of them, and has no steps on cells.
void settle_cells() {
  for (const Cell* cell : part<Histories>().all) {
    const Object* object = object_meant_by(cell->range.address);
    const bool is_alive = object == nullptr || object->life == Life::alive;
    if (is_alive && current_clock().covers(cell->written))
      before_access(calling_site(), cell->range, Mode::read);
  }
}

void refuse_unless_fork_is_followed() {
  const auto refuse = [](const char* what) { cut_run(calling_site(), GapKind::not_followed, {what}); };
  if (is_child_process()) refuse("a fork in a child process");
  if (!channel->greeting.traps_system_calls) refuse("a fork, where system calls cannot be trapped,");
  if (semantics().fresh_reads) refuse("a fork under the strategy interference");
  if (checks_uninitialised_reads()) refuse("a fork while uninitialised reads are checked");
  if (in_section()) refuse("a fork in an atomic section");
}

void add_child_to_list(Child& child) {
  if (processes().children == nullptr) begin_sharing_steps();
  Child** link = &processes().children;
  while (*link != nullptr) link = &(*link)->next;
  *link = &child;
}

/// Returns true in the child, once its proxy has started.
bool start_real_process(Child& child) {
  const long link =
      system_call(SYS_mmap, 0, sizeof(Link), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (link < 0) die("cannot map memory for a child process");
  new (pointer_to(link)) Link;
  const long parent = system_call(SYS_getpid);
  // With no flags, this is a fork whose end sends no real signal.
  child.real_id = system_call(SYS_clone, 0, 0, 0, 0, 0);
  if (child.real_id < 0) die("cannot fork; is `ulimit -u` low?");
  child.link = pointer_to<Link>(link);
  if (child.real_id != 0) return false;

  system_call(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
  if (system_call(SYS_getppid) != parent) exit_process(0);
  become_child(child);
  return true;
}

/// Whether the run's failure might not happen if timers ended children as they do in Linux.
bool needs_watchdog_to_stay_silent() {
  const auto is_stuck = [](const Failure& failure) {
    return failure.kind == FindingKind::deadlock || failure.kind == FindingKind::hang;
  };
  bool has_watchdog = false;
  for (const Child* child = processes().children; child != nullptr; child = child->next)
    has_watchdog |= child->link != nullptr && child->link->watchdog != for_ever;
  return processes().has_overdue_watchdog ||
         (has_watchdog && std::ranges::any_of(recorded().failures, is_stuck));
}

Outcome withdraw_fatal_failures() {
  auto& failures = recorded().failures;
  const auto is_withdrawn = [](const Failure& failure) { return is_fatal(failure.kind); };
  failures.size = std::remove_if(failures.begin(), failures.end(), is_withdrawn) - failures.begin();
  add_gap(nullptr, GapKind::not_followed, {"a timer that ends a child process"});
  return Outcome::cut;
}

void kill_and_wait(const Child& child) {
  system_call(SYS_kill, child.real_id, SIGKILL);
  while (system_call(SYS_wait4, child.real_id, nullptr, __WALL, nullptr) == -EINTR) {
  }
}

}  // namespace

Processes::~Processes() {
  for (const Child* child = children; child != nullptr; child = child->next)
    if (child->link != nullptr) system_call(SYS_munmap, child->link, sizeof(Link));
}

Processes::Processes() {
  if (!forks_among_threads()) return;
  part<Interruptions>().are_expected = true;
  part<Interruptions>().is_memory_copied = true;
}

long own_process_id() { return is_child_process() ? processes().self->id : process_id; }
long parent_process_id() { return is_child_process() ? process_id : process_id - 1; }

long id_for_real(long real_id) {
  if (real_id == system_call(SYS_getpid)) return own_process_id();
  if (is_child_process() && real_id == system_call(SYS_getppid)) return process_id;
  for (const Child* child = processes().children; child != nullptr; child = child->next)
    if (child->real_id == real_id && child->link != nullptr) return child->id;
  cut_run(calling_site(), GapKind::not_followed,
          {"the id of a process that is neither its parent nor its child"});
}

bool has_other_processes() {
  for (const Child* child = processes().children; child != nullptr; child = child->next)
    if (child->link != nullptr) return true;
  return is_child_process();
}

bool forks_among_threads() { return channel->test.watched.size != 0 && is_watched_name(name_of_forks); }

long fork_process() {
  refuse_unless_fork_is_followed();
  forbid_checkpoints();
  settle_cells();
  Child& child = run_arena().copy(Child{});
  const Effect copy = {.accesses = {bookkeeping(name_of_forks, Mode::write)},
                       .conflicts_with_all = true,
                       .expected = ProcessStep{ProcessAction::fork}.packed()};
  child.proxy = &start_helper(stand_in_for, &child, copy);
  child.id = process_id + index(child.proxy->id);
  require_steps_for_fork();
  add_assumption(AssumptionKind::one_set_of_ids);
  add_child_to_list(child);
  for_each_description([](const Description& description) {
    if (description.kind == DescriptorKind::socket && !description.is_in_kernel()) refuse_socket_in_child();
  });
  share_descriptions();
  part<FileContents>().shared.share();
  return start_real_process(child) ? 0 : child.id;
}

Child* child_with_id(long id) {
  Child* child = processes().children;
  while (child != nullptr && child->id != id) child = child->next;
  return child;
}

void reap(Child& child) {
  child.state = Child::State::reaped;
  processes().changes++;
}

Signal notice_of_end(const Child& child) {
  const auto status = static_cast<int>(child.status.word());
  const bool has_exited = WIFEXITED(status);
  const NodeId code = extract(child.status.expression(word_width / 2), has_exited ? CHAR_BIT : 0, CHAR_BIT);
  return {.number = SIGCHLD,
          .code = has_exited ? CLD_EXITED : CLD_KILLED,
          .process = child.id,
          .value = Value::of(resize(code, word_width)),
          .is_shared = true};
}

bool shares_memory() { return std::ranges::any_of(part<Mappings>().all, is_writable_by_both); }

bool is_shared_with_processes(Range name) {
  return std::ranges::any_of(part<Mappings>().all, [&](const Mapping& mapping) {
    return is_writable_by_both(mapping) && stable_name(mapping.range).overlaps(name);
  });
}

bool is_between_processes(const Event& step) {
  if (step.access == Access::everything || step.footprint.overlaps(all_descriptors)) return true;
  return is_shared_with_processes(step.footprint);
}

void refuse_input_between_processes() {
  add_gap(calling_site(), GapKind::not_followed, {"an input that another process could read"});
}

void refuse_inputs_in_descriptors() {
  if (part<FileContents>().has_carried_inputs) refuse_input_between_processes();
}

void refuse_socket_in_child() {
  cut_run(calling_site(), GapKind::not_followed, {"a loopback or named socket in a child process"});
}

void check_use_by_child(const Description& description) {
  if (description.is_in_kernel()) return;
  if (description.kind == DescriptorKind::socket) refuse_socket_in_child();
  // The signals that it reads are the child's own in Linux too.
  if (description.is_inherited && description.kind != DescriptorKind::signalfd)
    cut_run(calling_site(), GapKind::not_followed, {"a child's use of its parent's epoll set or timerfd"});
}

void end_real_process(Child& child) {
  kill_and_wait(child);
  system_call(SYS_munmap, std::exchange(child.link, nullptr), sizeof(Link));
}

Outcome end_children(Outcome outcome) {
  if (outcome == Outcome::failed && needs_watchdog_to_stay_silent()) outcome = withdraw_fatal_failures();
  for (const Child* child = processes().children; child != nullptr; child = child->next) {
    if (child->link == nullptr) continue;
    kill_and_wait(*child);
    // It could go on, and see that its parent has ended.
    if (outcome == Outcome::exited)
      add_gap(child->link->site, GapKind::not_followed, {"a child process that outlives the program"});
  }
  return outcome;
}

}  // namespace heddle::rt::inline kernel
