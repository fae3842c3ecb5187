#include "runtime/kernel/guard.hpp"

#include <cerrno>

#include "runtime/base/rewind.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {

void require_side_effects(GapKind refusal, const char* subject) {
  if (!channel->setup.allow_side_effects) cut_run(calling_site(), refusal, {subject});
}

void change_kernel_state() {
  const Use use = {{Space::kernel_object, layout::pseudo_object(layout::Pseudo::kernel)}, Mode::write};
  perform(calling_site(), {.visibility = Visibility::never, .accesses = {use}});
}

long unknown_call(const SystemCall& call) {
  change_kernel_state();
  if (starts_process(call.number) || call.number == SYS_execve || call.number == SYS_execveat)
    require_side_effects(GapKind::process_refused);
  else if (call.number == SYS_socket || call.number == SYS_socketpair)
    require_side_effects(GapKind::socket_refused);
  else if (!channel->setup.allow_side_effects)
    cut_run(calling_site(), GapKind::unknown_system_call, {.number = static_cast<Word>(call.number)});
  require_new_process();
  unprotect({0, UINT64_MAX});
  add_gap(calling_site(), GapKind::side_effect);
  return starts_process(call.number) ? 0 : call.pass_on();
}

long pass_on_with_buffers(const SystemCall& call) {
  constexpr Word likely_most = 16 * page_size;
  const long result = call.pass_on();
  if (result != -EFAULT) return result;
  for (const Word argument : call.arguments) unprotect({argument, likely_most});
  return call.pass_on();
}

}  // namespace heddle::rt::inline kernel
