// What a thread has to destroy as it ends. libc would do it as the real thread exits, which it never does.
#pragma once

namespace heddle::rt {

void reset_keys();
void run_thread_local_destructors();
void run_key_destructors();

}  // namespace heddle::rt
