#include "runtime/memory/races.hpp"

#include <bit>
#include <utility>

#include "runtime/base/failures.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/memory/clocks.hpp"
#include "runtime/memory/excuses.hpp"
#include "runtime/memory/lines.hpp"
#include "runtime/memory/twin_groups.hpp"

namespace heddle::rt::inline memory {

struct AccessRecord {
  AccessRecord* next;
  std::uint32_t tick;
  SiteId site;
  /// How many events came before the access.
  std::uint32_t position;
  std::uint16_t rank;
  /// Which of its word's 8 bytes.
  std::uint8_t bytes;
  Touching how : 6;
  bool is_optimistic : 1;
  bool has_details : 1;
};

namespace {

constexpr bool is_on_lock(Touching how) {
  return how == Touching::synchronisation || how == Touching::leaving;
}

/// By libc or the kernel, for a lock or the like.
constexpr bool synchronises(Touching how) { return is_on_lock(how) || how == Touching::futex_load; }

constexpr bool writes(Touching how) {
  return how != Touching::read && how != Touching::atomic_read && !synchronises(how);
}

constexpr bool is_atomic(Touching how) {
  return how == Touching::atomic_read || how == Touching::atomic_write || synchronises(how);
}

constexpr bool is_remembered(Touching how) { return how != Touching::destruction && how != Touching::unseen; }

constexpr bool can_race(Touching a, Touching b) {
  if (a == Touching::leaving || b == Touching::leaving)
    return a == Touching::destruction || b == Touching::destruction;
  return (writes(a) || writes(b)) && !(is_atomic(a) && is_atomic(b));
}

/// Whether all that races with `earlier` would also race with `later`.
constexpr bool covers(Touching later, Touching earlier) {
  if (later == earlier) return true;
  if (earlier == Touching::leaving || synchronises(later) || later == Touching::possible_write) return false;
  return (writes(later) || !writes(earlier)) && (!is_atomic(later) || is_atomic(earlier));
}

const char* word_for(Touching how) {
  constexpr const char* words[] = {
      "read", "write", "atomic read", "atomic write", "use", "release of the memory", "allocation"};
  return words[index(how)];
}

/// `bytes` has a bit for each byte of the word.
Range range_in_word(Word word_address, unsigned bytes) {
  const unsigned first = std::countr_zero(bytes);
  return {word_address + first, Word(std::bit_width(bytes) - first)};
}

/// The check of one access.
class RaceCheck {
 public:
  RaceCheck(abi::Site site, Touching how, const Object* object)
      : site_(site),
        user_site_(user_site(site)),
        how_(how),
        object_(object),
        is_optimistic_(!writes(how) && is_optimistic(site)) {
    if (part<Excuses>().has_excused_accesses || explaining()) [[unlikely]]
      find_details();
  }

  void on_line(Line& line, Word bytes) {
    while (bytes != 0) {
      const unsigned word = std::countr_zero(bytes) / sizeof(Word);
      const unsigned first_byte = word * sizeof(Word);
      on_word(line.accesses[word], line.address + first_byte, static_cast<std::uint8_t>(bytes >> first_byte));
      bytes &= ~(Word{UINT8_MAX} << first_byte);
    }
  }

  /// The block's address had to reach this thread, so there is no other order to try, and nothing to watch.
  void check_allocation() {
    if (object_->birth_tick <= now_[object_->birth_rank]) return;
    judge({.tick = object_->birth_tick,
           .site = object_->site,
           .rank = object_->birth_rank,
           .how = Touching::allocation},
          object_->range());
  }

  [[nodiscard]] SiteId site_in_user_code() const { return user_site_; }
  [[nodiscard]] bool has_raced_unwatched() const { return has_raced_unwatched_; }

 private:
  [[gnu::noinline]] void find_details() {
    if (part<Excuses>().has_excused_accesses) details_.excuse = excuse_for_access(site_);
    if (explaining()) details_.stack = save_stack(site_);
    has_details_ = details_ != AccessDetails{};
  }

  [[nodiscard]] AccessDetails details_of(const AccessRecord& record) const {
    return record.has_details ? races_.details.get(address_of(&record)) : AccessDetails{};
  }

  void on_word(AccessRecord*& head, Word word_address, std::uint8_t bytes) {
    for (AccessRecord** link = &head; *link != nullptr;) {
      AccessRecord& earlier = **link;
      const bool is_ordered = earlier.tick <= now_[earlier.rank];
      if (!is_ordered && (earlier.bytes & bytes) != 0 && can_race(how_, earlier.how))
        on_race(earlier, word_address, earlier.bytes & bytes);
      const bool is_awaited = earlier.how == Touching::leaving && how_ == Touching::write;
      if (is_awaited || (is_ordered && !is_in_doubt(earlier, word_address, bytes) && supersedes(earlier)))
        earlier.bytes &= ~bytes;
      if (earlier.bytes != 0) {
        link = &earlier.next;
        continue;
      }
      *link = earlier.next;
      earlier.next = races_.spare_records;
      races_.spare_records = &earlier;
    }
    if (is_remembered(how_)) remember(head, bytes);
  }

  /// Such a record is kept, since a later access may conflict with it where this one does not.
  [[nodiscard]] bool is_in_doubt(const AccessRecord& earlier, Word word_address, std::uint8_t bytes) const {
    if (!may_doubt_) [[likely]]
      return false;
    if ((earlier.bytes & bytes) == 0) return false;
    if (earlier.rank == rank_) return meets_handler(earlier, word_address, earlier.bytes & bytes);
    if (!part<TwinGroups>().checks_accesses) return false;
    return rests_on_twin_order(
        {threads_of_run()[earlier.rank], earlier.tick, can_race(how_, earlier.how), object_});
  }

  [[nodiscard, gnu::noinline]] bool meets_handler(const AccessRecord& earlier, Word word_address,
                                                  unsigned bytes) const {
    const Races::Overlaps overlaps = overlaps_of_handlers();
    if (!overlaps.interrupted.has(earlier.tick) && !overlaps.handlers.has(earlier.tick)) return false;
    if (can_race(how_, earlier.how)) ask_to_watch(stable_name(range_in_word(word_address, bytes)));
    return true;
  }

  [[nodiscard]] bool supersedes(const AccessRecord& earlier) const {
    // A race with the earlier access must not go unreported because a race with this one would.
    const bool would_hide =
        (is_optimistic_ && !earlier.is_optimistic) ||
        (has_details_ && details_.excuse != nullptr && details_of(earlier).excuse == nullptr);
    return is_remembered(how_) && covers(how_, earlier.how) && !would_hide;
  }

  [[nodiscard]] bool has_same_details(const AccessRecord& record) const {
    return record.has_details == has_details_ && (!has_details_ || details_of(record) == details_);
  }

  void remember(AccessRecord*& head, std::uint8_t bytes) {
    const std::uint32_t tick = now_[rank_];
    if (head != nullptr && head->rank == rank_ && head->tick == tick && head->how == how_ &&
        head->site == user_site_ && head->is_optimistic == is_optimistic_ && has_same_details(*head)) {
      head->bytes |= bytes;
      return;
    }
    AccessRecord* record = races_.spare_records;
    if (record != nullptr)
      races_.spare_records = record->next;
    else
      record = run_arena().make_uninitialized<AccessRecord>();
    *record = {head, tick,           user_site_,  recorded().events.size, rank_, bytes,
               how_, is_optimistic_, has_details_};
    if (has_details_) [[unlikely]]
      races_.details[address_of(record)] = details_;
    head = record;
  }

  void on_race(const AccessRecord& earlier, Word word_address, unsigned bytes) {
    const Range contended = range_in_word(word_address, bytes);
    if (!is_watched(contended)) {
      ask_to_watch(stable_name(contended));
      has_raced_unwatched_ = true;
    }
    judge(earlier, contended);
  }

  void judge(const AccessRecord& earlier, Range contended) {
    if (how_ == Touching::unseen) {
      races_.unseen_races++;
      return;
    }
    if (how_ == Touching::futex_load || earlier.how == Touching::futex_load) return;
    // A library may order its `free` by means that heddle cannot see.
    if (how_ == Touching::destruction && in_library() && object_->on_heap()) return;
    if (!looks_for(FindingKind::data_race)) return;
    if ((is_on_lock(how_) || is_on_lock(earlier.how)) && how_ != Touching::write &&
        earlier.how != Touching::write) {
      // A lock that is freed too early shows as a use after free, once its memory is watched. It does not if
      // relaxed atomics keep the two in this order.
      if (how_ == Touching::destruction)
        add_gap(site_, GapKind::not_followed,
                {"freeing a lock or the like that another thread may still be using"});
      return;
    }
    const Thread& other = threads_of_run()[earlier.rank];
    if (is_optimistic_ || earlier.is_optimistic)
      add_assumption(AssumptionKind::optimistic_library_reads);
    else if (const char* excuse = excuse_for(earlier, contended))
      count_once(earlier, excuse);
    else if (how_ == Touching::possible_write || earlier.how == Touching::possible_write ||
             may_be_ordered_unseen(earlier, other))
      add_gap(site_, GapKind::race_unless_library_orders);
    else
      report_once(earlier, other, contended);
  }

  [[nodiscard]] const char* excuse_for(const AccessRecord& earlier, Range contended) const {
    if (details_.excuse != nullptr) return details_.excuse;
    if (const char* excuse = details_of(earlier).excuse) return excuse;
    if (const char* excuse = excuse_for_order(earlier.rank, earlier.tick)) return excuse;
    return excuse_for_memory(contended, object_);
  }

  [[nodiscard]] Races::Pair& pair_with(const AccessRecord& earlier) const {
    return races_.pairs[key_of(index(user_site_), index(earlier.site))];
  }

  void count_once(const AccessRecord& earlier, const char* excuse) const {
    const char* last_excuse = std::exchange(pair_with(earlier).last_excuse, excuse);
    if (last_excuse != excuse) count_excused_race(excuse, user_site_, earlier.site);
  }

  [[nodiscard]] bool may_be_ordered_unseen(const AccessRecord& earlier, const Thread& other) const {
    if (!races_.has_unseen_ordering) return false;
    const bool has_released_since = earlier.tick < clocks_of(other).own[other.rank];
    return has_released_since || earlier.tick <= races_.threads[other].callback_tick;
  }

  void report_once(const AccessRecord& earlier, const Thread& other, Range contended) {
    bool& is_reported = pair_with(earlier).is_reported;
    if (is_reported) return;
    is_reported = true;
    Failure& failure = report(FindingKind::data_race, site_, "nothing orders this %s and another thread's %s",
                              word_for(how_), word_for(earlier.how));
    failure.other_thread = other.id;
    failure.other_site = earlier.site;
    failure.other_position = earlier.position;
    if (object_ != nullptr) blame_object(failure, *object_, contended);
    if (!explaining()) return;
    const bool is_allocation = earlier.how == Touching::allocation && object_ != nullptr;
    failure.other_stack =
        add_stack(is_allocation ? history_of(*object_).allocation : details_of(earlier).stack);
  }

  Races& races_ = part<Races>();
  const Clock& now_ = current_clock();
  std::uint16_t rank_ = current().rank;
  bool may_doubt_ = part<TwinGroups>().checks_accesses || races_.has_overlaps;
  abi::Site site_;
  SiteId user_site_;
  Touching how_;
  const Object* object_;
  bool is_optimistic_;
  bool has_raced_unwatched_ = false;
  bool has_details_ = false;
  AccessDetails details_;
};

/// Notes whether the running thread is in a function that an unknown call has called back.
void note_callback() {
  Races::OfThread& self = part<Races>().threads[current()];
  for (const abi::Frame* frame = __heddle_calls.frame; frame != nullptr && self.unknown_frame != nullptr;
       frame = frame->caller)
    if (frame == self.unknown_frame && frame->site == self.unknown_site)
      self.callback_tick = std::max(self.callback_tick, current_clock()[current().rank]);
}

bool is_unordered(const Races::UnseenAccess& earlier) { return earlier.tick > current_clock()[earlier.rank]; }

/// Whether an unknown call that could reach the range is not ordered before the running thread.
bool races_with_unseen_access(Range range, const Object* object) {
  const Races& races = part<Races>();
  const Races::UnseenAccess* on_object =
      object != nullptr ? races.unseen_in_objects.find(object->address) : nullptr;
  if (on_object != nullptr && is_unordered(*on_object)) return true;
  return std::ranges::any_of(races.unseen_in_files, [&](const Races::UnseenAccess& earlier) {
    return earlier.range.overlaps(range) && is_unordered(earlier);
  });
}

[[gnu::noinline]] void check_against_unknown_calls(abi::Site site, Range range, const Object* object) {
  if (site != calling_site()) note_callback();
  if (!races_with_unseen_access(range, object)) return;
  add_gap(site, GapKind::race_unless_library_orders);
  ask_to_watch(stable_name(range));
}

}  // namespace

void note_unseen_ordering() {
  if (alone()) return;
  Races& races = part<Races>();
  races.has_unseen_ordering = true;
  races.has_unseen_accesses = true;
  Races::OfThread& self = races.threads[current()];
  self.unknown_frame = __heddle_calls.frame;
  self.unknown_site = calling_site();
  begin_epoch();
}

void note_unseen_ordering_throughout(const Thread& thread) {
  part<Races>().has_unseen_ordering = true;
  part<Races>().threads[thread].callback_tick = UINT32_MAX;
}

void check_unseen_access(abi::Site site, Range range) {
  Races& races = part<Races>();
  const Object* object = object_meant_by(range.address);
  if (object != nullptr && object->range() != range) object = nullptr;
  if (races_with_unseen_access(range, object)) races.unseen_races++;
  RaceCheck check(site, Touching::unseen, object);
  for_each_line(range, [&](Line& line, Word bytes) { check.on_line(line, bytes); });

  races.has_unseen_accesses = true;
  const Races::UnseenAccess access = {range, current_clock()[current().rank], current().rank};
  if (file_holding(range.address) == nullptr || object != nullptr) {
    races.unseen_in_objects[range.address] = access;
    return;
  }
  auto* known = std::ranges::find(races.unseen_in_files, range, &Races::UnseenAccess::range);
  if (known != races.unseen_in_files.end())
    *known = access;
  else
    races.unseen_in_files.push(access);
}

bool check_for_race(abi::Site site, Range range, Touching how, const Object* object) {
  if (alone() || range.size == 0 || (object != nullptr && object->origin == Origin::constant)) return false;
  if (part<Races>().has_unseen_accesses) [[unlikely]]
    check_against_unknown_calls(site, range, object);
  RaceCheck check(site, how, object);
  if (object != nullptr) check.check_allocation();
  if (how == Touching::destruction) {
    for_each_line(range, [&](Line& line, Word bytes) { check.on_line(line, bytes); });
    return check.has_raced_unwatched();
  }

  for (Word at = round_down(range.address, layout::line_size); at < range.end(); at += layout::line_size)
    check.on_line(line_at(at), bytes_in_line(at, range));
  auto& touches = recorded().touches;
  if (settings().recording.touches && !synchronises(how) && !touches.full())
    touches.push({stable_name(range), check.site_in_user_code(), current().id, writes(how)});
  return check.has_raced_unwatched();
}

void recycle_accesses(Line& line) {
  AccessRecord*& spare = part<Races>().spare_records;
  for (AccessRecord*& head : line.accesses) {
    while (head != nullptr) {
      AccessRecord* record = std::exchange(head, head->next);
      record->next = std::exchange(spare, record);
    }
  }
}

}  // namespace heddle::rt::inline memory
