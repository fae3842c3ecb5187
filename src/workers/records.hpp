// Worker messages and saved searches as bytes: a line that names the format, a checksum, and then the record
// as support/codec.hpp encodes it.
#pragma once

#include <string>
#include <string_view>

#include "workers/check_state.hpp"

namespace heddle::workers {

/// How the first line of every format starts.
inline constexpr std::string_view record_signature = "heddle record ";

/// For `SearchConfiguration`, `WorkerConfiguration`, `Job`, `JobResult` and `CheckState`.
template <class Record>
std::string encode(const Record& record);

/// Throws `UserError` if the bytes are damaged or of another format.
template <class Record>
Record decode(std::string_view bytes);

/// As `decode`, but it also reads the formats of earlier releases.
CheckState decode_saved_check(std::string_view bytes);

}  // namespace heddle::workers
