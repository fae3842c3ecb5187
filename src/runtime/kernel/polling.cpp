#include "runtime/kernel/polling.hpp"

#include <sys/select.h>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/kernel/arguments.hpp"
#include "runtime/kernel/descriptor_call.hpp"
#include "runtime/kernel/descriptors.hpp"
#include "runtime/kernel/signals.hpp"
#include "runtime/kernel/time.hpp"

namespace heddle::rt::inline kernel {
namespace {

/// Linux's highest limit on descriptors, by default.
constexpr Word max_descriptors = 1 << 20;

/// The descriptors of one call, and what it has found.
class Poll {
 public:
  /// `always` is reported whatever a watch asks for.
  Poll(Word capacity, PollEvents always)
      : watches_(run_arena().make_uninitialized<Watch>(capacity)),
        found_(run_arena().make_zeroed<PollEvents>(capacity)),
        always_(always) {}

  void add(Watch watch) {
    watches_[size_] = watch;
    size_++;
  }

  [[nodiscard]] std::span<Watch> watches() const { return {watches_, size_}; }
  [[nodiscard]] std::span<const PollEvents> found() const { return {found_, size_}; }

  /// Returns how many descriptors are ready, or the negated error number.
  long await(Time deadline) {
    // This is an old way to sleep.
    if (size_ == 0 && deadline != for_ever) return -sleep_until(deadline);
    DescriptorCall call({.action = DescriptorAction::poll, .never_waits = deadline <= current_time()},
                        watches());
    for (;;) {
      if (const long count = scan()) return call.finish_unchanged(count);
      if (has_foreign_ && deadline > current_time()) cut_run(calling_site(), GapKind::wait_on_descriptors);
      if (const int error = call.wait(deadline)) return call.finish_unchanged(error == EAGAIN ? 0 : -error);
    }
  }

 private:
  /// Linux looks each number up again, though it goes on waiting for what it found first.
  PollEvents readiness_of(const Watch& watch) {
    if (watch.descriptor < 0) return 0;
    Description* description = find_description(watch.descriptor);
    if (description == nullptr) {
      note_use_of_files();
      has_foreign_ = true;
      return real_readiness(watch.descriptor);
    }
    if (description != watch.description) {
      description->acquire();
      description->look();
    }
    const PollEvents events = description->readiness();
    if ((events & watch.events) != 0) description->acquire_causes();
    return events;
  }

  long scan() {
    long count = 0;
    for (Word i = 0; i < size_; i++) {
      found_[i] = readiness_of(watches_[i]) & (watches_[i].events | always_);
      if (found_[i] != 0) count++;
    }
    return count;
  }

  Watch* watches_;
  PollEvents* found_;
  PollEvents always_;
  Word size_ = 0;
  /// A descriptor leads to something that the run has not made, and could become ready unseen.
  bool has_foreign_ = false;
};

/// The system calls store the time that is left. libc hides that, except for `select`.
void store_time_left(const SystemCall& call, Word address, Time deadline) {
  if (address == 0 || deadline == for_ever || (caller().is_wrapper && call.number != SYS_select)) return;
  const Time left = std::max<Time>(deadline - current_time(), 0);
  const Time unit = call.number == SYS_select ? microsecond : 1;
  give_result(address, timespec{left / second, left % second / unit});
}

Time deadline_in_timeval(Word address) {
  if (address == 0) return for_ever;
  const auto length = argument_at<timeval>(address);
  if (length.tv_sec < 0 || length.tv_usec < 0) return malformed_deadline;
  const __int128 total = __int128{length.tv_sec} * second + __int128{length.tv_usec} * microsecond;
  return total >= century ? for_ever : current_time() + static_cast<Time>(total);
}

/// For the three sets of `select`: the events that put a descriptor in each.
constexpr PollEvents events_of_set[] = {readable | POLLRDBAND | POLLHUP | POLLERR,
                                        writable | POLLWRBAND | POLLERR, POLLPRI};
constexpr unsigned set_count = std::size(events_of_set);
/// For each set, an event that no other has.
constexpr PollEvents mark_of_set[] = {POLLIN, POLLOUT, POLLPRI};

Word address_of_set(const SystemCall& call, unsigned set) { return call[1 + set]; }

void add_members(Poll& poll, const SystemCall& call, Word limit) {
  for (Word first = 0; first < limit; first += word_width) {
    Word bits[set_count] = {};
    for (unsigned set = 0; set < set_count; set++)
      if (const Word address = address_of_set(call, set)) bits[set] = argument_at<Word>(address + first / 8);
    for (Word bit = 0; bit < std::min<Word>(word_width, limit - first); bit++) {
      PollEvents events = 0;
      for (unsigned set = 0; set < set_count; set++)
        if ((bits[set] >> bit & 1) != 0) events |= events_of_set[set];
      if (events != 0) poll.add({static_cast<int>(first + bit), events});
    }
  }
}

/// Returns how many bits it has set.
long store_set(const Poll& poll, unsigned set, Word address, Word limit) {
  const Word word_count = round_up(limit, word_width) / word_width;
  Word* words = run_arena().make_zeroed<Word>(word_count);
  long count = 0;
  for (Word i = 0; i < poll.watches().size(); i++) {
    const Watch& watch = poll.watches()[i];
    if ((watch.events & mark_of_set[set]) == 0 || (poll.found()[i] & events_of_set[set]) == 0) continue;
    words[watch.descriptor / word_width] |= Word{1} << watch.descriptor % word_width;
    count++;
  }
  copy_out({address, word_count * sizeof(Word)}, words);
  return count;
}

}  // namespace

Time deadline_in_milliseconds(int count) {
  return count < 0 ? for_ever : current_time() + count * millisecond;
}

Time deadline_in(Word timespec_address) {
  return timespec_address == 0 ? for_ever : deadline_after(pointer_to<const timespec>(timespec_address));
}

long poll_descriptors(const SystemCall& call) {
  const bool is_ppoll = call.number == SYS_ppoll;
  const Time deadline = is_ppoll ? deadline_in(call[2]) : deadline_in_milliseconds(call.integer(2));
  const Word count = static_cast<unsigned>(call[1]);
  if (deadline == malformed_deadline || count > max_descriptors) return -EINVAL;
  if (count != 0 && call[0] == 0) return -EFAULT;
  if (is_ppoll) wait_with_mask(call[3]);

  const std::span entries(pointer_to<pollfd>(call[0]), count);
  Poll poll(count, unmaskable | POLLNVAL);
  for (const pollfd& entry : entries)
    poll.add(
        {argument_at<int>(address_of(&entry.fd)), argument_at<std::uint16_t>(address_of(&entry.events))});
  const long result = poll.await(deadline);
  for (Word i = 0; i < count; i++)
    give_result(address_of(&entries[i].revents), static_cast<std::uint16_t>(poll.found()[i]));
  if (is_ppoll) store_time_left(call, call[2], deadline);
  return result;
}

long select_descriptors(const SystemCall& call) {
  const bool is_pselect = call.number == SYS_pselect6;
  const Time deadline = is_pselect ? deadline_in(call[4]) : deadline_in_timeval(call[4]);
  if (deadline == malformed_deadline || call.integer(0) < 0) return -EINVAL;
  // The mask comes with its size, and libc's wrapper passes just the mask.
  if (is_pselect && call[5] != 0) wait_with_mask(caller().is_wrapper ? call[5] : argument_at<Word>(call[5]));

  // Linux looks no further than its table of descriptors, so programs get away with a limit that is too high.
  const Word limit = std::min<Word>(call.integer(0), std::max(FD_SETSIZE, highest_descriptor() + 1));
  Poll poll(limit, POLLNVAL);
  add_members(poll, call, limit);
  const long result = poll.await(deadline);
  store_time_left(call, call[4], deadline);
  if (result < 0) return result;
  if (std::ranges::any_of(poll.found(), [](PollEvents events) { return (events & POLLNVAL) != 0; }))
    return -EBADF;
  long count = 0;
  for (unsigned set = 0; set < set_count; set++)
    if (const Word address = address_of_set(call, set)) count += store_set(poll, set, address, limit);
  return count;
}

}  // namespace heddle::rt::inline kernel
