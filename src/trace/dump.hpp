// Plain text for those who work on heddle. None of it is a stable format.
#pragma once

#include <string>
#include <string_view>

#include "trace/program_map.hpp"
#include "trace/trace.hpp"

namespace heddle::inline trace {

/// All of a well-formed trace. Inputs and objects have names only under `Recording::explain`.
std::string dump(const Trace& trace, const ProgramMap& program);

std::string decimal(Bits value);
/// "in1.0" is the first input of thread 1, and "read1.4" is what its fifth event read.
std::string name_of(const Variable& variable);
/// The operation's name. That of a cast is followed by the width, as in "extract:8@16" for bits 16 to 23.
std::string operator_text(Op op, unsigned width, unsigned low);

}  // namespace heddle::inline trace
