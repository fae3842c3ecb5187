#include "runtime/kernel/guard.hpp"

#include <cerrno>

#include "runtime/base/rewind.hpp"
#include "runtime/kernel/descriptor_call.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

constexpr Use kernel_state = {{Space::kernel_object, all_descriptors}, Mode::write};

}  // namespace

GapKind refusal_of(const SystemCall& call) {
  if (starts_process(call.number) || call.number == SYS_execve || call.number == SYS_execveat)
    return GapKind::process_refused;
  if (call.number == SYS_socket || call.number == SYS_socketpair) return GapKind::socket_refused;
  return GapKind::unknown_system_call;
}

void change_kernel_state() {
  const Visibility visibility = scheduled(current()).is_in_file_call ? Visibility::never : Visibility::always;
  perform(calling_site(), {.visibility = visibility, .accesses = {kernel_state}});
}

void change_own_kernel_state() {
  perform(calling_site(), {.visibility = Visibility::never, .accesses = {kernel_state}});
}

long unknown_call(const SystemCall& call) {
  change_own_kernel_state();
  if (!channel->setup.allow_side_effects) {
    const GapKind gap = refusal_of(call);
    const Word number = gap == GapKind::unknown_system_call ? call.number : 0;
    cut_run(calling_site(), gap, {.number = number});
  }
  require_new_process();
  unprotect({0, UINT64_MAX});
  add_gap(calling_site(), GapKind::side_effect);
  if (starts_process(call.number)) {
    share_descriptors_outside();
    return 0;
  }
  const long result = call.pass_on();
  notice_outside_changes();
  return result;
}

long pass_on_with_buffers(const SystemCall& call) {
  constexpr Word likely_most = 16 * page_size;
  const long result = call.pass_on();
  if (result != -EFAULT) return result;
  for (const Word argument : call.arguments) unprotect({argument, likely_most});
  return call.pass_on();
}

}  // namespace heddle::rt::inline kernel
