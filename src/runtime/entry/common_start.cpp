#include "runtime/entry/common_start.hpp"

#include <algorithm>

#include "runtime/schedule/policies/policy.hpp"
#include "runtime/schedule/scheduler.hpp"
#include "runtime/symbolic/variables.hpp"

namespace heddle::rt::inline entry {
namespace {

class Hash {
 public:
  void add(Word word) { value_ = mix(value_ + word + 1); }
  void add(Range range) {
    add(range.address);
    add(range.size);
  }
  /// 0 if nothing was added.
  [[nodiscard]] Word value() const { return value_; }

 private:
  Word value_ = 0;
};

/// Pseudo-objects stand for what earlier runs have learnt, such as that signals are to be expected.
bool matters_before_moves(Range watched) {
  const auto is_of_kind = [&](layout::Pseudo kind) {
    const Range first = layout::pseudo_object(kind);
    return layout::holds({first.address, layout::pseudo_object(kind, max_threads).address - first.address},
                         watched.address);
  };
  return layout::is_pseudo_object(watched.address) && !is_of_kind(layout::Pseudo::twins) &&
         !is_of_kind(layout::Pseudo::thread_end);
}

Word hash_of_watched(bool has_moves) {
  Hash hash;
  for (const Range range : channel->test.watched)
    if (has_moves || matters_before_moves(range)) hash.add(range);
  if (!has_moves) return hash.value();
  for (const SectionAccess& access : channel->test.sections) {
    hash.add(key_of(index(access.section), index(access.access)));
    hash.add(access.range);
  }
  return hash.value();
}

template <class Visit>
void for_each_observed_block(Visit visit) {
  for (const TargetBlock& target : channel->test.targets) visit(target.block);
  if (policy().kind != PolicyKind::guided) return;
  for (const Segment& segment : policy().segments) visit(segment.block);
  for (const SiteId mark : policy().marks) visit(mark);
}

Word hash_of_observed_blocks() {
  Hash hash;
  for_each_observed_block([&](SiteId block) { hash.add(index(block)); });
  return hash.value();
}

}  // namespace

bool asks_for_checkpoints() { return channel->test.limits.checkpoint_megabytes != 0; }

bool test_allows_snapshots() {
  // Such runs report what happens in the set-up, too.
  return !channel->test.recording.explain && !channel->test.recording.full_coverage;
}

bool test_allows_snapshots_among_steps() {
  const wire::TestBlock& test = channel->test;
  // The other policies draw numbers during the prefix, and the other modes look at moves that they do not
  // make.
  return test.policy.kind == PolicyKind::keep_running && !test.lenient && !test.semantics.fresh_reads &&
         test.targets.size == 0 && !asks_for_checkpoints();
}

CommonStart::Key CommonStart::key_of_test() const {
  const wire::TestBlock& test = channel->test;
  Key key = {test.semantics, test.limits, test.recording, hash_of_watched(!moves_.empty())};
  if (!moves_.empty()) return key;
  key.semantics.spinning = {};
  key.semantics.keep_going = false;
  key.semantics.memory_model = {};
  key.semantics.reads_from = false;
  key.semantics.symmetry = false;
  key.limits = {.max_steps = test.limits.max_steps,
                .snapshot_after_microseconds = test.limits.snapshot_after_microseconds};
  key.recording.touches = false;
  return key;
}

void CommonStart::take() {
  moves_.clear();
  for (const Move& move : channel->test.prefix.view().first(part<Scheduler>().next_move)) moves_.push(move);
  inputs_.clear();
  GivenValues given;
  for (const Input& input : recorded().inputs) inputs_.push({input.variable, given[input.variable]});
  key_ = key_of_test();
  observed_ = hash_of_observed_blocks();
  allows_checkpoints_ = asks_for_checkpoints();
}

bool CommonStart::fits_settings() const {
  return test_allows_snapshots() && (allows_checkpoints_ || !asks_for_checkpoints()) && key_of_test() == key_;
}

bool CommonStart::fits_inputs() const {
  GivenValues given;
  return std::ranges::all_of(inputs_,
                             [&](const InputValue& input) { return given[input.variable] == input.value; });
}

bool CommonStart::fits_moves() const {
  return moves_.empty() || (test_allows_snapshots_among_steps() &&
                            std::ranges::mismatch(moves_, channel->test.prefix.view()).in1 == moves_.end());
}

bool CommonStart::fits_observed_blocks() const {
  const Word observed = hash_of_observed_blocks();
  return observed == 0 || observed == observed_;
}

void FirstSetUp::take() {
  whole_.take();
  for (std::uint32_t place = 0; place < recorded().covered.size; place++)
    places_[index(recorded().covered[place])] = place;
}

std::uint32_t FirstSetUp::unobserved_blocks() const {
  std::uint32_t first = all;
  for_each_observed_block([&](SiteId block) {
    if (const std::uint32_t* place = places_.find(index(block))) first = std::min(first, *place);
  });
  return first;
}

bool FirstSetUp::is_shared_until(const CommonStart& start) const {
  return places_.size() != 0 && start.moves() == 0 && whole_.fits_settings() &&
         (!start.has_inputs() || whole_.fits_inputs());
}

void SharedMoves::note_test() {
  std::span<const Move> prefix;
  if (test_allows_snapshots_among_steps()) prefix = channel->test.prefix.view();
  const auto shared =
      static_cast<std::uint32_t>(std::ranges::mismatch(last_prefix_, prefix).in1 - last_prefix_.begin());
  last_prefix_.shrink_to(shared);
  for (const Move& move : prefix.subspan(shared)) last_prefix_.push(move);
  std::shift_right(shared_.begin(), shared_.end(), 1);
  shared_.front() = shared;
}

SharedMoves::Start SharedMoves::start_beyond(std::uint32_t moves) const {
  if (shared_.front() <= moves) return {};
  for (const unsigned tests : windows) {
    const std::uint32_t shared = std::ranges::min(std::span(shared_).first(tests));
    if (shared > moves) return {shared, tests};
  }
  return {};
}

}  // namespace heddle::rt::inline entry
