#include "runtime/schedule/reentry.hpp"

#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline schedule {

void Reentry::note_call(UnsafeLibrary library) {
  const bool follows_handler = !is_in_handler() && is_open_to_signals() &&
                               called_by_handlers_[index(library)] &&
                               looked_at_ == scheduled(current()).step_count;
  if (interrupted_[index(library)] || follows_handler) {
    const char* subject =
        library == UnsafeLibrary::allocator
            ? "a signal handler that allocates or frees, and may have interrupted such a call"
            : "a signal handler that uses stdio, and may have interrupted such a call";
    add_gap(calling_site(), GapKind::not_followed, {subject});
  }
  if (is_in_handler()) called_by_handlers_[index(library)] = true;
  if (is_open_to_signals()) last_calls_[index(library)] = current_clock()[current().rank];
}

Reentry::Interrupted Reentry::begin_handler(std::uint32_t known_tick) {
  const Interrupted outer = interrupted_;
  for (std::size_t i = 0; i < interrupted_.size(); i++) interrupted_[i] |= last_calls_[i] > known_tick;
  depth_++;
  return outer;
}

void Reentry::end_look() { looked_at_ = scheduled(current()).step_count; }

void Reentry::end_handler(Interrupted outer) {
  interrupted_ = outer;
  depth_--;
}

}  // namespace heddle::rt::inline schedule
