// Gaps rule out `verified`, and assumptions are listed beside it. Both are values: only report/ makes
// sentences of them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "trace/ids.hpp"

namespace heddle::inline trace {

enum class GapKind : std::uint8_t {
#define HEDDLE_GAP(name) name,
#include "trace/gaps.def"
#undef HEDDLE_GAP
};

enum class AssumptionKind : std::uint8_t {
#define HEDDLE_ASSUMPTION(name) name,
#include "trace/assumptions.def"
#undef HEDDLE_ASSUMPTION
};

/// In the order of `GapKind`.
inline constexpr auto gap_names = std::to_array<std::string_view>({
#define HEDDLE_GAP(name) #name,
#include "trace/gaps.def"
#undef HEDDLE_GAP
});

/// In the order of `AssumptionKind`.
inline constexpr auto assumption_names = std::to_array<std::string_view>({
#define HEDDLE_ASSUMPTION(name) #name,
#include "trace/assumptions.def"
#undef HEDDLE_ASSUMPTION
});

/// A gap or an assumption. Its kind's row says what the last three members hold.
template <class Kind, class Text>
struct Qualification {
  Kind kind = {};
  SiteId site = SiteId::none;
  Text subject = {};
  Text detail = {};
  std::uint64_t number = 0;

  auto operator<=>(const Qualification&) const = default;
};

using Gap = Qualification<GapKind, std::string>;
using Assumption = Qualification<AssumptionKind, std::string>;

/// As a trace holds them, with their texts in `Trace::text`.
using GapRecord = Qualification<GapKind, TextId>;
using AssumptionRecord = Qualification<AssumptionKind, TextId>;

}  // namespace heddle::inline trace
