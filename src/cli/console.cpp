#include "cli/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "report/text.hpp"

namespace heddle::cli {
namespace {

constexpr std::chrono::seconds log_interval{10};

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_terminal(int file) { return isatty(file) != 0 && environment("TERM") != "dumb"; }

unsigned columns_of(int file) {
  winsize size = {};
  return ioctl(file, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col
                                                                 : report::TerminalStyle{}.columns;
}

/// The share is a guess, so it is never shown as 0% or 100%.
std::string share_text(double share) {
  constexpr double least_percent = 0.01;
  constexpr double most_percent = 99;
  const double percent = share * 100;
  if (percent < least_percent) return fmt::format("under {}%", least_percent);
  return fmt::format("about {:.2g}%", std::min(percent, most_percent));
}

std::string progress_text(const workers::Progress& progress) {
  std::string text =
      fmt::format("{}, {:.0f}/s", report::counted(progress.runs, "run"), progress.runs_per_second);
  if (progress.branches > 0)
    text += fmt::format(", {}/{} branches", progress.branches_covered, progress.branches);
  if (progress.share) text += ", " + share_text(*progress.share) + " explored";
  const auto left = std::chrono::floor<std::chrono::seconds>(std::max(progress.left, Seconds::zero()));
  const auto minutes = std::chrono::floor<std::chrono::minutes>(left);
  return text + fmt::format(", {}:{:02} left", minutes.count(), (left - minutes).count());
}

}  // namespace

Console::Console()
    : style_{.colour = is_terminal(STDOUT_FILENO) && environment("NO_COLOR").empty(),
             .columns = columns_of(STDOUT_FILENO)},
      live_(is_terminal(STDERR_FILENO)) {}

void Console::print(const std::string& text) {
  erase_progress();
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

void Console::erase_progress() {
  if (progress_is_showing_) std::fputs("\r\033[K", stderr);
  progress_is_showing_ = false;
}

void Console::show_progress(const workers::Progress& progress, const std::string& test) {
  const std::string line = progress_text(progress) + (test.empty() ? "" : ", in " + report::printable(test));
  if (live_) {
    std::fprintf(stderr, "\r%s\033[K", line.substr(0, columns_of(STDERR_FILENO) - 1).c_str());
    progress_is_showing_ = true;
  } else if (Clock::now() - last_logged_ >= log_interval) {
    std::fprintf(stderr, "heddle: %s\n", line.c_str());
    last_logged_ = Clock::now();
  }
}

}  // namespace heddle::cli
