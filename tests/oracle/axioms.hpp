// The memory models, as predicates on executions.
//
// `Model::c11` is RC11 as Lahav, Vafeiadis, Kang, Hur and Dreyer define it ("Repairing sequential consistency
// in C/C++11", PLDI 2017), and the names of the relations are theirs. It departs from the paper thus:
//
// - Only updates continue a release sequence, as in C++20.
// - An update is one event, and not a read and a write with an `rmw` edge.
// - Threads and synchronisation objects add edges to `sw`.
// - A plain access does not count as a change of location in `scb`, since a compiler may remove it.
#pragma once

#include "execution.hpp"

namespace oracle {

enum class Consistency : Byte {
  forbidden,
  allowed,
  racy,  ///< allowed, and it has a data race
};

Consistency consistency_of(const Execution& execution, Model model);

}  // namespace oracle
