// Every work unit begins with a format number. Units are saved for `--resume`, so a change to any strategy's
// fields needs a new number. A search that an earlier release saved keeps its results, and starts again.
#pragma once

#include <cstdint>
#include <string_view>

#include "support/codec.hpp"
#include "trace/encoding.hpp"

namespace heddle::search {

/// An encoder that has written the current format number.
Encoder begin_unit();

/// Throws `UserError` if the bytes are damaged or from a later release.
class UnitDecoder : public Decoder {
 public:
  explicit UnitDecoder(std::string_view unit);
};

}  // namespace heddle::search
