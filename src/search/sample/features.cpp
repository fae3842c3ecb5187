#include "search/sample/features.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "solver/flat_map.hpp"

namespace heddle::search {
namespace {

using solver::hash_of;

enum Family : std::uint64_t { pair, decision, value, sequence };

Feature feature(Family family, std::uint64_t a, std::uint64_t b, std::uint64_t c = 0) {
  return Feature{hash_of(std::array<std::uint64_t, 4>{family, a, b, c})};
}

/// Small numbers stand for themselves, and larger ones for their first few bits.
std::uint64_t roughly(std::uint64_t value) {
  const int dropped = std::max(0, static_cast<int>(std::bit_width(value)) - 5);
  return value >> dropped << dropped;
}

}  // namespace

Feature reads_from(const Event& reader, const Event* writer) {
  const std::uint64_t source =
      writer == nullptr ? 0 : index(writer->site) * 2 + (writer->thread == reader.thread);
  return feature(pair, index(reader.site), source, index(reader.intent));
}

Feature turns(const Event& event, bool side) { return feature(decision, index(event.site), side); }

const Event* writer_of(const Trace& trace, const Event& step) {
  return step.source == EventId::none ? nullptr : &trace[step.source];
}

unsigned FeatureMap::mark(Feature feature) { return std::exchange(slots_[slot_of(feature)], seen) != seen; }

unsigned FeatureMap::add(const Trace& trace) {
  unsigned news = 0;
  last_pairs_.assign(trace.threads.size(), Feature{});
  for (const Event& event : trace.events) {
    if (event.kind == EventKind::branch) news += mark(turns(event, event.before != 0));
    if (event.kind == EventKind::concretise)
      news += mark(feature(value, index(event.site), event.before % 256));
    if (!event.is_step() || event.access == Access::none) continue;

    const Event* writer = writer_of(trace, event);
    const Feature found = reads_from(event, writer);
    const unsigned is_new = mark(found);
    pairs_ += is_new;
    news += is_new;
    if (writer == nullptr || writer->thread == event.thread) continue;
    // Pairs soon run out. What was read, and which pair came before it, tell deeper states apart.
    const Feature seen_value = feature(value, index(found), roughly(event.before));
    news += mark(seen_value);
    news += mark(feature(sequence, index(std::exchange(last_pairs_[index(event.thread)], seen_value)),
                         index(seen_value)));
  }
  return news;
}

void FeatureMap::write(Encoder& out) const {
  out(slot_count - std::ranges::count(slots_, 0));
  for (std::size_t slot = 0; slot < slot_count; slot++)
    if (slots_[slot] != 0) out(slot, slots_[slot]);
}

void FeatureMap::read(Decoder& in) {
  for (std::size_t left = in.count(); left > 0; left--) in(slots_[in.read<std::size_t>() % slot_count]);
}

bool FeatureMap::is_worth_a_try(Feature feature, std::uint64_t random) {
  std::uint8_t& tries = slots_[slot_of(feature)];
  constexpr int certain_tries = 4;
  if (tries == seen || (tries > certain_tries && std::countr_zero(random) < (tries - certain_tries) / 2))
    return false;
  tries++;
  return true;
}

}  // namespace heddle::search
