// The tracefile format of geninfo(1). heddle knows whether something ran, not how often, so counts are 0
// or 1.
#include <fmt/core.h>

#include <filesystem>

#include "report/formats.hpp"
#include "report/text.hpp"

namespace heddle::report {
namespace {

std::string branch_records(const FileCoverage& coverage) {
  std::string text;
  std::size_t found = 0;
  std::size_t hit = 0;
  std::map<unsigned, unsigned> blocks_on_line;
  for (const FileCoverage::Conditional& conditional : coverage.conditionals) {
    const std::size_t taken = conditional.sides_taken();
    unsigned& block = blocks_on_line[conditional.line];
    for (std::size_t side = 0; side < conditional.taken.size(); side++) {
      const char* count = conditional.taken[side] ? "1" : "0";
      // A dash says that the conditional itself never ran.
      if (taken == 0) count = "-";
      text += fmt::format("BRDA:{},{},{},{}\n", conditional.line, block, side, count);
    }
    block++;
    found += conditional.taken.size();
    hit += taken;
  }
  return text + fmt::format("BRF:{}\nBRH:{}\n", found, hit);
}

std::string line_records(const FileCoverage& coverage) {
  std::string text;
  std::size_t hit = 0;
  for (const auto& [line, ran] : coverage.lines) {
    text += fmt::format("DA:{},{:d}\n", line, ran);
    hit += ran;
  }
  return text + fmt::format("LF:{}\nLH:{}\n", coverage.lines.size(), hit);
}

/// The format has no escapes, and a line break in a name would start a record of its own.
std::string path_on_one_line(const std::string& file) {
  const std::string path = std::filesystem::absolute(file).lexically_normal();
  return replaced(replaced(path, "\n", "\\n"), "\r", "\\r");
}

}  // namespace

std::string to_lcov(const Coverage& coverage) {
  std::string text;
  for (const auto& [file, covered] : coverage.files)
    text += fmt::format("TN:heddle\nSF:{}\n{}{}end_of_record\n", path_on_one_line(file),
                        branch_records(covered), line_records(covered));
  return text;
}

}  // namespace heddle::report
