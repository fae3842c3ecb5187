#include "cli/dates.hpp"

#include <ctime>

#include "runner/runner.hpp"
#include "support/check.hpp"

namespace heddle::cli {

using namespace std::chrono;

sys_days today() { return floor<days>(system_clock::now()); }

sys_days parse_date(const std::string& option, const std::string& text) {
  constexpr int first_year_of_tm = 1900;
  std::tm parts = {};
  const char* rest = strptime(text.c_str(), "%Y-%m-%d", &parts);
  const year_month_day date = year(first_year_of_tm + parts.tm_year) / (parts.tm_mon + 1) / parts.tm_mday;
  const bool is_date = rest != nullptr && *rest == '\0' && date.ok();
  if (!is_date || start_time_on(date) < 0 || start_time_on(date) > runner::latest_start_time)
    throw UserError(option + " takes a day from 1970 to 2149, such as 2030-01-31; not '" + text + "'");
  return date;
}

std::int64_t start_time_on(sys_days day) {
  const seconds time_of_day = seconds(runner::fixed_start_time) % days(1);
  return (day.time_since_epoch() + time_of_day).count();
}

}  // namespace heddle::cli
