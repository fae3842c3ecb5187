#pragma once

#include <set>
#include <string_view>
#include <tuple>

#include "trace/trace.hpp"
#include "verdict/evidence.hpp"

namespace heddle::verdict {

/// The gaps, assumptions and exits of many runs, each once.
struct Qualifications {
  /// Compares owned texts with borrowed ones, so that a look-up copies nothing.
  struct ByValue {
    using is_transparent = void;

    static auto key(const auto& item) {
      return std::tuple(item.kind, item.site, std::string_view(item.subject), std::string_view(item.detail),
                        item.number);
    }
    bool operator()(const auto& a, const auto& b) const { return key(a) < key(b); }
  };

  std::set<Gap, ByValue> gaps;
  std::set<Assumption, ByValue> assumptions;
  Exits exits;

  /// Whether adding the run would change nothing. It allocates nothing, since it is asked of every run.
  [[nodiscard]] bool includes(const Trace& trace) const;
  void add(const Trace& trace);
  void add(const Qualifications& other);
};

}  // namespace heddle::verdict
