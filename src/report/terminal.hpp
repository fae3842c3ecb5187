#pragma once

#include <string>

#include "report/report.hpp"

namespace heddle::report {

struct TerminalStyle {
  bool colour = false;
  /// Longer lines of source are cut.
  unsigned columns = 120;
};

/// What failed and where, the inputs, the interleaving, any stale reads and the program's last output.
std::string finding_text(const Finding& finding, TerminalStyle style);

/// The verdict, with its reasons or assumptions and the figures.
std::string verdict_text(const Report& report, TerminalStyle style);

}  // namespace heddle::report
