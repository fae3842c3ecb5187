#pragma once

#include <cstdint>

#include "program.hpp"

namespace oracle {

/// Makes a program in which two or three threads run one of the routines of `base`, perhaps beside another of
/// its routines, which may have twins too. About half of these programs tell their twins apart: by results,
/// identities or arguments, or by what `main` does between two creations or two joins.
Program with_twins(const Program& base, std::uint64_t seed);

}  // namespace oracle
