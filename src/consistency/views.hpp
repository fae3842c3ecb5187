#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "trace/ids.hpp"

namespace heddle::consistency {

/// An index into the events of an execution.
using Position = std::uint32_t;
inline constexpr Position nowhere = UINT32_MAX;

/// A set of events that holds, with each, the earlier ones of its thread: for each thread, the position just
/// after its last event in the set, or 0.
using Clock = std::span<const Position>;

/// A `Clock` in `Views`.
enum class ViewId : std::uint32_t { empty = 0 };

/// A stack of clocks. None changes once it is made, so events share them.
class Views {
 public:
  void reset(std::size_t threads) {
    threads_ = threads;
    entries_.assign(threads, 0);
  }

  [[nodiscard]] std::size_t threads() const { return threads_; }
  Clock operator[](ViewId view) const { return {&entries_[index(view)], threads_}; }

  ViewId join(ViewId a, ViewId b) {
    if (a == ViewId::empty) return b;
    if (std::ranges::equal((*this)[a], (*this)[b], std::greater_equal{})) return a;
    if (std::ranges::equal((*this)[a], (*this)[b], std::less_equal{})) return b;
    const ViewId joined = copy(a);
    for (std::size_t thread = 0; thread < threads_; thread++)
      entries_[index(joined) + thread] = std::max((*this)[a][thread], (*this)[b][thread]);
    return joined;
  }

  /// `view` with the thread's events before `end`.
  ViewId with(ViewId view, ThreadId thread, Position end) {
    if ((*this)[view][index(thread)] >= end) return view;
    const ViewId larger = copy(view);
    entries_[index(larger) + index(thread)] = end;
    return larger;
  }

  /// For `truncate`.
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(entries_.size()); }
  void truncate(std::uint32_t size) { entries_.resize(size); }

 private:
  ViewId copy(ViewId view) {
    const std::uint32_t start = size();
    entries_.resize(start + threads_);
    std::copy_n(&entries_[index(view)], threads_, &entries_[start]);
    return ViewId{start};
  }

  std::size_t threads_ = 0;
  std::vector<Position> entries_;
};

}  // namespace heddle::consistency
