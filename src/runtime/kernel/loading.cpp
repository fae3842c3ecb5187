#include "runtime/kernel/loading.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <optional>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/kernel/changes.hpp"
#include "runtime/kernel/confinement.hpp"
#include "runtime/kernel/guard.hpp"
#include "runtime/kernel/paths.hpp"
#include "runtime/kernel/signals.hpp"

namespace heddle::rt::inline kernel {
namespace {

/// Libraries get the lowest descriptors that are free.
constexpr int descriptors_searched = 64;

struct OpenFile {
  int descriptor;
  long offset;
};

/// It outlasts runs.
struct Loading {
  /// Of the first call that was refused.
  std::optional<GapKind> refusal;
  char refused_path[wire::max_path] = {};
  Word refused_number = 0;

  bool has_written_files = false;
  /// A library has asked the loader to come first, as the runtime does.
  bool was_unguarded = false;
  Buffer<OpenFile, descriptors_searched> open_files;
};

constinit Loading loading;

long refuse(GapKind gap, const char* path, Word number) {
  if (loading.refusal) return -EACCES;
  loading.refusal = gap;
  loading.refused_number = number;
  std::snprintf(loading.refused_path, sizeof loading.refused_path, "%s", path);
  // The runner shows this if the library gives up, so that there is no run.
  for (const char* text :
       {"a library's constructor would ", *path != '\0' ? "write to " : "have a side effect", path,
        "; --allow-side-effects lets it\n"})
    system_call(SYS_write, STDERR_FILENO, text, std::strlen(text));
  return -EACCES;
}

long change_files_outside_run(const SystemCall& call, const PathChanges& changes) {
  for (unsigned i = 0; i < changes.size(); i++) {
    const PathChange& each = changes[i];
    const char* name = each.path.in(call);
    if (name == nullptr) return refuse(GapKind::unknown_system_call, "", call.number);
    const Ruling ruling = rule_on(each.change(), resolve(each.path.folder, name, each.change()));
    if (ruling == Ruling::refused) return refuse(GapKind::write_refused, name, 0);
    if (ruling == Ruling::in_scratch) loading.has_written_files = true;
  }
  return call.pass_on();
}

/// SIGSYS stays the runtime's.
long keep_trap_handler(const SystemCall& call) {
  if (call[2] != 0) *pointer_to<SignalAction>(call[2]) = {};
  return 0;
}

bool asks_to_come_first(const LoadedFile& file) {
  for (const ElfW(Dyn)* item = file.dynamic; item != nullptr && item->d_tag != DT_NULL; item++)
    if (item->d_tag == DT_FLAGS_1) return (item->d_un.d_val & DF_1_INITFIRST) != 0;
  return false;
}

}  // namespace

void raise_guard(SignalHandler on_trapped_call) {
  if (channel->setup.allow_side_effects) return;
  install_trap_handler(on_trapped_call);
  confine_writes();
  trap_outward_calls();
}

long call_outside_run(const SystemCall& call) {
  if (channel->setup.allow_side_effects) return call.pass_on();
  if (call.number == SYS_rt_sigaction && call.integer(0) == SIGSYS) return keep_trap_handler(call);
  if (call.number == SYS_ioctl) return -ENOTTY;
  if (const PathChanges changes = changes_of(call); !changes.empty())
    return change_files_outside_run(call, changes);
  if (is_inward_call(call)) return call.pass_on();
  const GapKind gap = refusal_of(call);
  return refuse(gap, "", gap == GapKind::unknown_system_call ? call.number : 0);
}

void finish_loading() {
  for (const LoadedFile& file : loaded_files())
    if (!file.is_runtime && asks_to_come_first(file)) loading.was_unguarded = true;
  for (int descriptor = STDERR_FILENO + 1; descriptor < descriptors_searched; descriptor++)
    if (const long offset = system_call(SYS_lseek, descriptor, 0, SEEK_CUR); offset >= 0)
      loading.open_files.push({descriptor, offset});
}

bool libraries_hold_files() { return !loading.open_files.empty(); }

void resume_after_loading() {
  if (channel->setup.allow_side_effects) return;
  for (const OpenFile& file : loading.open_files)
    system_call(SYS_lseek, file.descriptor, file.offset, SEEK_SET);
  if (loading.was_unguarded)
    add_gap(nullptr, GapKind::not_followed, {"a library that is linked with -z initfirst"});
  if (loading.has_written_files) {
    recorded().wrote_files = true;
    add_gap(nullptr, GapKind::not_followed, {"the files that a library's constructor writes"});
  }
  if (loading.refusal)
    cut_run(nullptr, *loading.refusal, {.subject = loading.refused_path, .number = loading.refused_number});
}

}  // namespace heddle::rt::inline kernel
