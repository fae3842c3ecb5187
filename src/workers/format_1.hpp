// Reads the saved searches of release 0.1.0. Nothing writes this format, and its work units are dropped.
#pragma once

#include <string>
#include <string_view>

#include "workers/check_state.hpp"

namespace heddle::workers::format_1 {

inline constexpr std::string_view header = "heddle record 1\n";

/// `body` is what follows the header and the checksum. Throws `UserError` if it is damaged.
CheckState read_check(std::string_view body);

/// The digest that format 1 has, or would have, for the state's options. It covers only the options that
/// release 0.1.0 had.
std::string options_digest(const CheckState& state);

}  // namespace heddle::workers::format_1
