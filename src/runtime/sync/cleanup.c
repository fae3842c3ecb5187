// In C, a cleanup needs only the unwinder, and not the C++ library.
struct guard {
  void (*undo)(void*);
  void* argument;
};

static void undo_unless_done(const struct guard* guard) {
  if (guard->undo) guard->undo(guard->argument);
}

/// Calls `body`. If an exception or a cancellation leaves it, calls `undo` on the way out.
void heddle_call_or_undo(void (*body)(void), void (*undo)(void*), void* argument) {
  struct guard guard __attribute__((cleanup(undo_unless_done))) = {undo, argument};
  body();
  guard.undo = 0;
}
