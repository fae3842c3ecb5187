#include "runtime/sync/twins.hpp"

#include <xmmintrin.h>

#include "runtime/base/recorder.hpp"
#include "runtime/memory/bytes.hpp"
#include "runtime/memory/twin_groups.hpp"
#include "runtime/schedule/following.hpp"
#include "runtime/schedule/scheduler.hpp"
#include "runtime/schedule/sections.hpp"
#include "runtime/sync/lifetime.hpp"

namespace heddle::rt::inline sync {

/// All that a new thread starts from, as a list of words.
struct Beginning {
  std::span<const Word> words;
  TwinGroup* group;
};

namespace {

/// A thread with a larger state block gets no twin.
constexpr Word largest_state_block = 1024;

/// Builds the words of a `Beginning`.
class Description {
 public:
  void add(Word word) {
    HEDDLE_CHECK(size_ < capacity);
    words_[size_] = word;
    size_++;
    hash_ = mix(hash_ + word + 1);
  }

  void add(Value value) {
    add(value.word());
    add(value.shadow);
  }

  void add_memory(Range range) {
    add(range.size);
    for (Word at = range.address; at < range.end(); at += sizeof(Word))
      add(read_value(nullptr, {at, std::min<Word>(sizeof(Word), range.end() - at)}));
  }

  [[nodiscard]] Word hash() const { return hash_; }
  [[nodiscard]] std::span<const Word> words() const { return {words_, size_}; }

 private:
  static constexpr Word most_outside_state_block = 64;
  static constexpr Word capacity = most_outside_state_block + 2 * largest_state_block / sizeof(Word);

  Word words_[capacity];
  Word size_ = 0;
  Word hash_ = 0;
};

Word float_environment() {
  std::uint16_t x87_control = 0;
  asm volatile("fnstcw %0" : "=m"(x87_control));
  return key_of(_mm_getcsr(), x87_control);
}

/// Clocks only grow, so the sum changes whenever the running thread acquires something new.
Word ticks_of_other_threads() {
  Word sum = 0;
  for (const Thread& thread : threads_of_run())
    if (&thread != &current()) sum += current_clock()[thread.rank];
  return sum;
}

void describe_creator(Description& description) {
  const std::uint32_t other_steps = scheduled(current()).step_count - current().child_count;
  description.add(key_of(index(current().id), other_steps));
  description.add(ticks_of_other_threads());
  description.add(current_time());
  description.add(float_environment());
}

/// Null unless the argument is a whole heap block, and small enough to compare.
const Object* state_block_at(Value argument) {
  const Object* block = object_meant_by(argument.word());
  if (block == nullptr || argument.shadow != 0 || block->address != argument.word()) return nullptr;
  return block->on_heap() && block->life == Life::alive && block->size <= largest_state_block ? block
                                                                                              : nullptr;
}

/// Returns false if the thread can have no twin.
bool describe_work(Description& description, const Thread& child) {
  const Lifetime& lifetime = lifetime_of(child);
  description.add(reinterpret_cast<Word>(lifetime.routine));
  const RoutineOrigin origin = origin_of(lifetime.routine);
  if (origin == RoutineOrigin::other_library) return false;
  if (origin == RoutineOrigin::program) {
    description.add(lifetime.argument);
    return true;
  }

  const Object* block = state_block_at(lifetime.argument);
  if (block == nullptr) return false;
  twin(child).state_block = block;
  part<TwinGroups>().checks_accesses = true;
  description.add_memory(block->range());
  return true;
}

const Beginning& begin_group(const Thread& child, std::span<const Word> words) {
  TwinGroup& group = run_arena().copy(TwinGroup{.creator = &current(), .eldest = &child, .youngest = &child});
  Word* kept = run_arena().make_uninitialized<Word>(words.size());
  std::ranges::copy(words, kept);
  twin(child).group = &group;
  begin_following(child, nullptr);
  return run_arena().copy(Beginning{{kept, words.size()}, &group});
}

void add_to_group(const Thread& child, TwinGroup& group) {
  twin(child).group = &group;
  twin(child).elder = group.youngest;
  begin_following(child, group.youngest);
  group.youngest = &child;
  group.size++;
  if (group.size > 2) return;
  part<TwinGroups>().with_twins.push(&group);
  part<TwinGroups>().checks_accesses = true;
  // The eldest may have given itself away while it had no twin.
  if (group.is_told_apart) tell_apart(group);
}

void check_results(TwinGroup& group) {
  if (group.results_differ && group.results_are_used) tell_apart(group);
}

}  // namespace

void find_twins(const Thread& child, const pthread_attr_t* attributes, Word signal_mask) {
  if (!semantics().symmetry) return;
  twin(child).creator = &current();
  twin(child).birth_tick = clocks_of(child).own[current().rank];
  // Inside a section, the creator's steps are not counted.
  if (in_section()) return;

  Description description;
  describe_creator(description);
  description.add(signal_mask);
  description.add_memory({address_of(attributes), attributes != nullptr ? sizeof *attributes : 0});
  if (!describe_work(description, child)) return;

  const Beginning*& known = part<Beginnings>().by_hash[description.hash()];
  if (known == nullptr || !std::ranges::equal(known->words, description.words()))
    known = &begin_group(child, description.words());
  else if (!is_watched_name(name_of_group(*known->group)))
    add_to_group(child, *known->group);
}

void note_result_of_twin() {
  if (!semantics().symmetry) return;
  TwinGroup* group = twin(current()).group;
  if (group == nullptr) return;
  const Value result = lifetime_of(current()).result;
  if (!group->has_result) group->result = result;
  group->has_result = true;
  group->results_differ |= result != group->result;
  check_results(*group);
}

void note_use_of_result(const Thread& ended) {
  if (!semantics().symmetry) return;
  TwinGroup* group = twin(ended).group;
  if (group == nullptr) return;
  group->results_are_used = true;
  check_results(*group);
}

}  // namespace heddle::rt::inline sync
