// How the program starts and exits within a run.
#pragma once

namespace heddle::rt {

/// The body of the main thread: constructors, `main`, exit handlers.
[[noreturn]] void run_program();

/// As `_exit`: the thread stops, and the run ends when the others can do no more.
[[noreturn]] void exit_at_once(int status);

}  // namespace heddle::rt
