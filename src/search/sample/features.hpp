#pragma once

#include <cstdint>
#include <vector>

#include "search/work_unit.hpp"
#include "trace/trace.hpp"

namespace heddle::search {

/// A hash of something that a run can do.
enum class Feature : std::uint64_t {};

/// `reader` finds what `writer` left there; null for what was there before the threads met. Locks and other
/// writes count as readers too.
Feature reads_from(const Event& reader, const Event* writer);
/// The decision has the truth value `side`.
Feature turns(const Event& decision, bool side);

/// The step whose write `step` found, or null.
const Event* writer_of(const Trace& trace, const Event& step);

/// The features that runs have had, and how often the search has aimed at those that they have not. Its size
/// is fixed, so now and then one feature is taken for another; that only makes the sampling less keen.
class FeatureMap {
 public:
  /// Returns how many of the run's features are new.
  unsigned add(const Trace& trace);
  [[nodiscard]] bool has(Feature feature) const { return slots_[slot_of(feature)] == seen; }
  /// Whether to aim at a feature that has not been seen. The more often that failed, the less often it says
  /// yes.
  bool is_worth_a_try(Feature feature, std::uint64_t random);

  /// How many reads-from pairs this map has been the first to see.
  [[nodiscard]] std::uint64_t pairs() const { return pairs_; }

  void write(Encoder& out) const;
  void read(Decoder& in);

 private:
  static constexpr std::size_t slot_count = 1 << 18;
  static constexpr std::uint8_t seen = UINT8_MAX;

  static std::size_t slot_of(Feature feature) { return index(feature) % slot_count; }
  unsigned mark(Feature feature);

  /// `seen`, or the number of tries.
  std::vector<std::uint8_t> slots_ = std::vector<std::uint8_t>(slot_count);
  std::uint64_t pairs_ = 0;
  /// For each thread, the feature of its last step that read from another.
  std::vector<Feature> last_pairs_;
};

}  // namespace heddle::search
