#pragma once

#include <cstdio>
#include <string>

#include "report/terminal.hpp"
#include "workers/search.hpp"

namespace heddle::cli {

/// Reports go to standard output, and progress to standard error: as one live line on a terminal, and as a
/// plain line now and then in a log.
class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { erase_progress(); }

  [[nodiscard]] report::TerminalStyle style() const { return style_; }
  void print(const std::string& text);
  void show_progress(const workers::Progress& progress, const std::string& test);

 private:
  void erase_progress();

  report::TerminalStyle style_;
  bool live_ = false;
  bool progress_is_showing_ = false;
  Clock::time_point last_logged_ = Clock::now();
};

}  // namespace heddle::cli
