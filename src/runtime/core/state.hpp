// What every part of the runtime needs to know. Only one thread runs at a time, so none of it is locked.
#pragma once

#include "runtime/abi.hpp"
#include "runtime/base/kernel.hpp"
#include "trace/channel.hpp"

namespace heddle::rt {

using abi::Shadow;

enum class Mode : std::uint8_t {
  unknown,
  native,    ///< started without heddle, or forked by the program: every hook stands aside
  starting,  ///< under heddle, outside a run: libraries are being initialised
  running,
};

inline constinit Mode mode = Mode::unknown;
inline constinit wire::Channel* channel = nullptr;
/// The settings of the test being run.
struct Settings {
  bool lenient = false;
  Semantics semantics;
  Limits limits;
  Recording recording;

  bool operator==(const Settings&) const = default;
};
inline constinit Settings settings;
inline Settings settings_of_test() {
  const auto& test = channel->test;
  return {test.lenient, test.semantics, test.limits, test.recording};
}
using PolicyKind = wire::PolicyBlock::Kind;

inline bool running() { return mode == Mode::running; }

/// Maps the tags, and the channel if there is one. Safe to call at any time, however early.
void initialize();

}  // namespace heddle::rt
