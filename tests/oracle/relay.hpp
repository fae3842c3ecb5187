#pragma once

#include "driver.hpp"

namespace oracle {

/// The same strategy, but after every few runs its work is handed over in units, and new strategies take
/// those over one by one, as on several workers.
MakeStrategy in_relay(MakeStrategy make);

}  // namespace oracle
