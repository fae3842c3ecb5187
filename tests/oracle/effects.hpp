#pragma once

#include <set>
#include <string>
#include <string_view>
#include <tuple>

#include "behaviour.hpp"
#include "machine.hpp"

namespace oracle {

/// Gathers what an enumerator's steps do.
class Effects {
 public:
  /// Of a step after which its thread has this log.
  void add(const Effect& effect, Byte routine, std::uint32_t log) {
    if (!effect.says.empty()) lines_.insert({effect.says, routine, log});
    if (!effect.finding.empty()) add_finding(effect.finding);
    initialises_held_mutex_ |= effect.initialises_held_mutex;
    races_with_initialisation_ |= effect.races_with_initialisation;
  }

  void add_finding(std::string_view kind) { findings_.insert(kind); }

  [[nodiscard]] Behaviour behaviour() const {
    Behaviour behaviour{.findings = {findings_.begin(), findings_.end()},
                        .initialises_held_mutex = initialises_held_mutex_,
                        .races_with_initialisation = races_with_initialisation_};
    for (const auto& [word, routine, log] : lines_)
      behaviour.lines.insert(std::string(word) + ' ' + std::to_string(routine) + ' ' + std::to_string(log));
    return behaviour;
  }

 private:
  std::set<std::tuple<std::string_view, unsigned, std::uint32_t>> lines_;
  std::set<std::string_view> findings_;
  bool initialises_held_mutex_ = false;
  bool races_with_initialisation_ = false;
};

}  // namespace oracle
