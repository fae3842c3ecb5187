// Who runs next once the prefix is used up. See `Policy`.
#pragma once

#include "runtime/threads/thread.hpp"

namespace heddle::rt {

struct Decision {
  /// Null if the policy allows no thread that can go on.
  Thread* thread = nullptr;
  std::uint16_t choice = 0;
};

/// One policy's part in a run.
struct PolicyHooks {
  void (*reset)() = nullptr;
  Decision (*choose)() = nullptr;
  /// Sees every step, the prefix's too, as it begins.
  void (*observe)(const Event& step) = nullptr;
};

extern const PolicyHooks standard_policy;
extern const PolicyHooks alone_policy;
extern const PolicyHooks priorities_policy;
extern const PolicyHooks partial_order_policy;
extern const PolicyHooks guided_policy;

void reset_policy();
Decision choose_next();
void note_step(const Event& step);

/// Whether the running thread has had so many steps in a row that it is probably waiting for another.
bool has_run_long();

}  // namespace heddle::rt
