#pragma once

#include <cstdint>
#include <vector>

#include "trace/ids.hpp"

namespace heddle::search::interference {

/// A map from dense ids that is emptied in constant time, as it must be for each of millions of scenarios.
template <class Id, class Value>
class EpochMap {
 public:
  void clear() {
    epoch_++;
    if (epoch_ != 0) return;
    // The counter has wrapped.
    entries_.clear();
    epoch_ = 1;
  }

  /// The pointer lasts until the next `set`.
  [[nodiscard]] const Value* find(Id id) const {
    return index(id) < entries_.size() && entries_[index(id)].epoch == epoch_ ? &entries_[index(id)].value
                                                                              : nullptr;
  }
  [[nodiscard]] Value value_or(Id id, Value otherwise) const {
    const Value* value = find(id);
    return value != nullptr ? *value : otherwise;
  }

  void set(Id id, Value value) {
    if (index(id) >= entries_.size()) entries_.resize(std::size_t{index(id)} + 1);
    entries_[index(id)] = {epoch_, value};
  }

 private:
  struct Entry {
    std::uint32_t epoch = 0;
    Value value{};
  };

  std::vector<Entry> entries_;
  std::uint32_t epoch_ = 1;
};

}  // namespace heddle::search::interference
