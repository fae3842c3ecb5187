#include "search/sample/features.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "solver/flat_map.hpp"

namespace heddle::search {
namespace {

using solver::hash_of;

enum Family : std::uint64_t { pair, decision, value, sequence, stale };

Feature feature(Family family, std::uint64_t a, std::uint64_t b, std::uint64_t c = 0) {
  return Feature{hash_of(std::array<std::uint64_t, 4>{family, a, b, c})};
}

/// So many values of one concretised expression are told apart.
constexpr std::uint64_t concretised_values = 256;

/// Small numbers stand for themselves, and larger ones for their first few bits.
std::uint64_t roughly(std::uint64_t value) {
  constexpr int bits_kept = 5;
  const int dropped = std::max(0, static_cast<int>(std::bit_width(value)) - bits_kept);
  return value >> dropped << dropped;
}

}  // namespace

Feature reads_from(const Event& reader, const Event* writer) {
  const std::uint64_t source =
      writer == nullptr ? 0 : index(writer->site) * 2 + (writer->thread == reader.thread);
  return feature(pair, index(reader.site), source, index(reader.intent));
}

Feature staleness(const Event& step) { return feature(stale, index(step.site), index(step.intent)); }

Feature branch_side(const Event& event, bool side) { return feature(decision, index(event.site), side); }

const Event* writer_of(const Trace& trace, const Event& step) {
  return step.source == EventId::none ? nullptr : &trace[step.source];
}

unsigned FeatureMap::add(Feature feature) {
  const bool is_new = !has(feature);
  slots_[slot_of(feature)] = seen;
  return is_new ? 1 : 0;
}

unsigned FeatureMap::add(const Trace& trace) {
  unsigned new_features = 0;
  last_pairs_.assign(trace.threads.size(), Feature{});
  for (const Event& event : trace.events) {
    if (event.kind == EventKind::branch) new_features += add(branch_side(event, event.before != 0));
    if (event.kind == EventKind::concretise)
      new_features += add(feature(value, index(event.site), event.before % concretised_values));
    if (!event.is_step() || event.access == Access::none) continue;

    if (event.missed != 0) new_features += add(staleness(event));
    const Event* writer = writer_of(trace, event);
    const Feature found = reads_from(event, writer);
    const unsigned is_new = add(found);
    pairs_ += is_new;
    new_features += is_new;
    if (writer == nullptr || writer->thread == event.thread) continue;
    // Pairs soon run out. What was read, and which pair came before it, tell deeper states apart.
    const Feature seen_value = feature(value, index(found), roughly(event.before));
    new_features += add(seen_value);
    Feature& last = last_pairs_[index(event.thread)];
    new_features += add(feature(sequence, index(last), index(seen_value)));
    last = seen_value;
  }
  return new_features;
}

void FeatureMap::write(Encoder& out) const {
  out(slot_count - std::ranges::count(slots_, 0));
  for (std::size_t slot = 0; slot < slot_count; slot++)
    if (slots_[slot] != 0) out(slot, slots_[slot]);
}

void FeatureMap::read(Decoder& in) {
  for (std::size_t left = in.count(); left > 0; left--) {
    const auto slot = in.read<std::size_t>();
    in(slots_[slot % slot_count]);
  }
}

bool FeatureMap::is_worth_a_try(Feature feature, std::uint64_t random) {
  std::uint8_t& tries = slots_[slot_of(feature)];
  // After these, the odds halve with every second try.
  constexpr int certain_tries = 4;
  if (tries == seen || (tries > certain_tries && std::countr_zero(random) < (tries - certain_tries) / 2))
    return false;
  tries++;
  return true;
}

}  // namespace heddle::search
