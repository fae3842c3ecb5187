// The report in each of its file formats. docs/formats.md describes them.
#pragma once

#include <string>

#include "report/report.hpp"

namespace heddle::report {

std::string to_json(const Report& report);
std::string to_html(const Report& report);
std::string to_sarif(const Report& report);
std::string to_junit(const Report& report);
std::string to_lcov(const Coverage& coverage);

}  // namespace heddle::report
