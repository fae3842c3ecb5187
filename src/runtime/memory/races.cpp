#include "runtime/memory/races.hpp"

#include <bit>

#include "runtime/base/containers.hpp"
#include "runtime/core/failures.hpp"
#include "runtime/core/modules.hpp"
#include "runtime/memory/lines.hpp"
#include "runtime/memory/tags.hpp"
#include "runtime/sync/section.hpp"
#include "runtime/threads/scheduler.hpp"

namespace heddle::rt {

struct AccessRecord {
  AccessRecord* next;
  std::uint32_t tick;
  SiteId site;
  /// How many events came before it.
  std::uint32_t position;
  std::uint16_t rank;
  /// Which of the 8 bytes.
  std::uint8_t bytes;
  Touching how : 7;
  bool optimistic : 1;
};

namespace {

constinit AccessRecord* spare_records = nullptr;
constinit WordMap<bool> reported_pairs;

constexpr bool writes(Touching how) {
  return how == Touching::write || how == Touching::atomic_write || how == Touching::destruction;
}
constexpr bool is_atomic(Touching how) {
  return how == Touching::atomic_read || how == Touching::atomic_write || how == Touching::synchronisation;
}
constexpr bool can_race(Touching a, Touching b) {
  return (writes(a) || writes(b)) && !(is_atomic(a) && is_atomic(b));
}

/// Whether all that races with `earlier` would also race with `later`.
constexpr bool covers(Touching later, Touching earlier) {
  return later == earlier || (later != Touching::synchronisation && (writes(later) || !writes(earlier)) &&
                              (!is_atomic(later) || is_atomic(earlier)));
}

const char* word_for(Touching how) {
  constexpr const char* words[] = {"read",         "write", "atomic read",
                                   "atomic write", "use",   "release of the memory"};
  return words[index(how)];
}

struct Check {
  abi::Site site;
  SiteId user;
  Touching how;
  const Object* object;
  bool optimistic;

  void on_race(const AccessRecord& earlier, Word word_address, unsigned bytes) const {
    const unsigned first = std::countr_zero(bytes);
    const Range contended = {word_address + first, Word(std::bit_width(bytes) - first)};
    if (!is_watched(contended)) {
      add_racing({stable_name(contended.address), contended.size});
      if (in_section()) order_all_sections();
    }

    if (how == Touching::synchronisation || earlier.how == Touching::synchronisation) return;
    // A library may order its `free` by means that heddle cannot see.
    if (how == Touching::destruction && current->in_library && object->on_heap()) return;
    if (!settings.semantics.kinds.has(FindingKind::data_race)) return;
    if (optimistic || earlier.optimistic) return add_assumption(AssumptionKind::optimistic_library_reads);
    if (current->library_tick != 0 && earlier.tick <= threads_of_run()[earlier.rank]->library_tick)
      return add_gap(site, GapKind::race_unless_library_orders);
    bool& reported = reported_pairs[Word{index(user)} << 32 | index(earlier.site)];
    if (reported) return;
    reported = true;
    Failure& failure = report(FindingKind::data_race, site, "nothing orders this %s and another thread's %s",
                              word_for(how), word_for(earlier.how));
    failure.other_thread = threads_of_run()[earlier.rank]->id;
    failure.other_site = earlier.site;
    failure.other_position = earlier.position;
    if (object != nullptr) failure.object = object->site;
  }

  void on_word(AccessRecord*& head, Word word_address, std::uint8_t bytes) const {
    const Clock& now = current->clock;
    for (AccessRecord** link = &head; *link != nullptr;) {
      AccessRecord& earlier = **link;
      const bool ordered = earlier.tick <= now[earlier.rank];
      if (!ordered && (earlier.bytes & bytes) != 0 && can_race(how, earlier.how))
        on_race(earlier, word_address, earlier.bytes & bytes);
      if (ordered && how != Touching::destruction && covers(how, earlier.how) &&
          (!optimistic || earlier.optimistic))
        earlier.bytes &= ~bytes;
      if (earlier.bytes != 0) {
        link = &earlier.next;
        continue;
      }
      *link = earlier.next;
      earlier.next = spare_records;
      spare_records = &earlier;
    }
    if (how != Touching::destruction) remember(head, bytes);
  }

  void remember(AccessRecord*& head, std::uint8_t bytes) const {
    const AccessRecord record = {
        head,      current->clock[current->rank], user, recorded().events.size, current->rank, bytes, how,
        optimistic};
    if (head != nullptr && head->rank == record.rank && head->tick == record.tick && head->how == how &&
        head->site == user && head->optimistic == optimistic) {
      head->bytes |= bytes;
      return;
    }
    AccessRecord* place = spare_records;
    if (place != nullptr) spare_records = place->next;
    head = place != nullptr ? place : run_arena.make_uninitialized<AccessRecord>();
    *head = record;
  }

  void on_line(Line& line, Word bytes) const {
    while (bytes != 0) {
      const unsigned word = std::countr_zero(bytes) / 8;
      on_word(line.accesses[word], line.address + Word{8} * word,
              static_cast<std::uint8_t>(bytes >> (8 * word)));
      bytes &= ~(Word{0xff} << (8 * word));
    }
  }
};

}  // namespace

void reset_races() {
  spare_records = nullptr;
  reported_pairs.clear();
}

void note_unseen_ordering() {
  if (alone()) return;
  current->library_tick = std::max(current->library_tick, current->clock[current->rank]);
  current->clock.tick(current->rank);
  revoke_tags();
}

void note_unseen_ordering_throughout(Thread& thread) { thread.library_tick = UINT32_MAX; }

bool is_watched_name(Range name) {
  const auto& watched = channel->test.watched;
  const Range* first = std::ranges::upper_bound(watched, name.address, {}, &Range::end);
  return first != watched.end() && first->overlaps(name);
}

bool is_watched(Range range) {
  return channel->test.watched.size != 0 && is_watched_name({stable_name(range.address), range.size});
}

void check_for_race(abi::Site site, Range range, Touching how, const Object* object) {
  if (alone() || range.size == 0 || (object != nullptr && object->origin == Origin::constant)) return;
  const Check check = {site, user_site(site), how, object, !writes(how) && is_optimistic(site)};
  if (how == Touching::destruction)
    return for_each_line(range, [&](Line& line, Word bytes) { check.on_line(line, bytes); });

  for (Word at = round_down(range.address, layout::line_size); at < range.end(); at += layout::line_size)
    check.on_line(line_at(at), bytes_in_line(at, range));
  if (settings.recording.touches && how != Touching::synchronisation && !recorded().touches.full())
    recorded().touches.push({{stable_name(range.address), range.size}, check.user, current->id, writes(how)});
}

}  // namespace heddle::rt
