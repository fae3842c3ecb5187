// Other tools' warnings, for guided search to confirm.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "trace/target_status.hpp"

namespace heddle::project {

/// A warning as its tool wrote it.
struct ForeignWarning {
  struct Frame {
    std::string file;
    unsigned line = 0;
  };

  std::string title;
  FindingKind kind = FindingKind::target;
  /// For each place that it involves, the frames there, innermost first.
  std::vector<std::vector<Frame>> stacks;
};

/// Throws `UserError` if that makes more warnings than one file may have.
void add_warning(std::vector<ForeignWarning>& warnings, ForeignWarning warning);

/// Both throw `UserError` if the text is not of their format, or is beyond the limits.
std::vector<ForeignWarning> parse_sarif(std::string_view text);
std::vector<ForeignWarning> parse_sanitizer_log(std::string_view text);

/// The kind of finding that a warning with this rule or headline is about; `target` if that is not clear.
FindingKind kind_described_by(std::string_view words);

/// Reads SARIF files and ThreadSanitizer logs. A warning about other code is left out, with a note. Throws
/// `UserError` if a file is neither, or has warnings and none of them is about this program.
std::vector<Warning> read_warnings(const std::vector<std::string>& files, const ProgramMap& map,
                                   std::vector<std::string>& notes);

}  // namespace heddle::project
