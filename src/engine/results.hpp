#pragma once

#include <map>

#include "engine/output_folder.hpp"
#include "engine/witness.hpp"
#include "report/report.hpp"

namespace heddle {

/// What goes where in the output folder. Names that it returns are relative to that folder.
class Results {
 public:
  explicit Results(const std::filesystem::path& path);

  /// Returns the executable. Each version of a program has a name of its own, so earlier results stay whole.
  std::filesystem::path build(const Recipe& recipe);
  /// Removes the results of earlier checks.
  void start(Origin origin);
  std::string store_finding(Witness witness);
  std::string store_test(Witness witness);
  void finish(const Report& report);

 private:
  std::string store(Witness witness, const std::string& stem);

  OutputFolder folder_;
  Origin origin_;
  /// Empty unless heddle built it.
  std::string executable_;
  std::map<std::string, unsigned> stored_;
};

}  // namespace heddle
