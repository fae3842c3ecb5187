// The engine's own records as bytes: CBOR with named members, a format number and a checksum.
#pragma once

#include <string>
#include <string_view>

namespace heddle::workers {

/// For `Assignment`, `Briefing`, `Job`, `Yield` and `State`.
template <class Record>
std::string encode(const Record& record);

/// Throws `UserError` if the bytes are damaged or of another format.
template <class Record>
Record decode(std::string_view bytes);

}  // namespace heddle::workers
