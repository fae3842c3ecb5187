#pragma once

#include <map>

#include "commands/output_folder.hpp"
#include "report/report.hpp"
#include "workers/check_state.hpp"

namespace heddle::commands {

/// What goes where in the output folder. Names that it returns are relative to that folder.
class Results {
 public:
  explicit Results(const std::filesystem::path& path);

  /// Returns the executable. Each version of a program has a name of its own, so earlier results stay whole.
  std::filesystem::path build(const runner::Recipe& recipe);
  /// Takes the executable that another output folder holds, if it does.
  void copy_program(const std::filesystem::path& folder, const findings::Origin& origin);
  /// Removes the results of earlier checks, but for the state and the witnesses of one that is `resumed`.
  void start(const workers::CheckState& state, bool resumed);

  void store_finding(findings::ConfirmedFinding& confirmed);
  std::string store_test(findings::Witness witness);
  std::string store_test_source(const std::string& suffix, const std::string& text);
  void store_state(const workers::CheckState& state);
  void store_report(const report::Report& report);

 private:
  std::string next_name(const std::string& stem, const std::string& suffix);
  std::string store(findings::Witness witness, const std::string& stem);

  OutputFolder folder_;
  findings::Origin origin_;
  /// The executable's name; empty unless heddle built it.
  std::string executable_;
  /// The files that `start` did not remove.
  std::set<std::string> kept_;
  /// The last number that each stem of a name was given.
  std::map<std::string, unsigned> last_numbers_;
};

/// None if the folder has none. Throws `UserError` if it is damaged.
std::optional<workers::CheckState> load_state(const std::filesystem::path& folder);

}  // namespace heddle::commands
