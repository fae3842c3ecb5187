// The entry points that the model does not cover. A program that uses one links, and a call ends the run with
// a gap.
#include "openmp.hpp"

#define HEDDLE_UNCOVERED(symbol, operation) \
  HEDDLE_ENTRY void symbol() { __heddle_openmp_refuse(operation); }
#define HEDDLE_UNCOVERED_FUNCTION(symbol) HEDDLE_UNCOVERED(symbol, "OpenMP's " #symbol)

#include "uncovered.def"
