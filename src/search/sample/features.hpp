#pragma once

#include <cstdint>
#include <vector>

#include "search/work_unit.hpp"
#include "trace/trace.hpp"

namespace heddle::search {

/// A hash of something that a run can do.
enum class Feature : std::uint64_t {};

/// The feature that `reader` finds what `writer` wrote. A null `writer` stands for the initial value. Locks
/// and writes count as readers too.
Feature reads_from(const Event& reader, const Event* writer);
/// The feature that the step passes over a write.
Feature staleness(const Event& step);
/// The feature that the decision has the truth value `side`.
Feature branch_side(const Event& decision, bool side);

/// The step whose write `step` found, or null.
const Event* writer_of(const Trace& trace, const Event& step);

/// The features that runs have had, and how often the search has aimed at each of the others. The map has a
/// fixed size, so now and then one feature is taken for another. That only makes the sampling less exact.
class FeatureMap {
 public:
  /// Returns how many of the run's features are new.
  unsigned add(const Trace& trace);
  [[nodiscard]] bool has(Feature feature) const { return slots_[slot_of(feature)] == seen; }
  /// Whether to aim at a feature that has not been seen. The odds fall with each try.
  bool is_worth_a_try(Feature feature, std::uint64_t random);

  /// How many reads-from pairs this map has been the first to see.
  [[nodiscard]] std::uint64_t pairs() const { return pairs_; }

  void write(Encoder& out) const;
  void read(Decoder& in);

 private:
  static constexpr std::size_t slot_count = 1 << 18;
  static constexpr std::uint8_t seen = UINT8_MAX;

  static std::size_t slot_of(Feature feature) { return index(feature) % slot_count; }
  /// Returns 1 if the feature is new, else 0.
  unsigned add(Feature feature);

  /// `seen`, or the number of tries.
  std::vector<std::uint8_t> slots_ = std::vector<std::uint8_t>(slot_count);
  std::uint64_t pairs_ = 0;
  /// For each thread, the feature of its last step that read from another thread.
  std::vector<Feature> last_pairs_;
};

}  // namespace heddle::search
