#pragma once

#include <map>

#include "commands/kept_program.hpp"
#include "commands/output_folder.hpp"
#include "report/report.hpp"
#include "workers/check_state.hpp"

namespace heddle::commands {

/// What goes where in the output folder. Names that it returns are relative to that folder.
class Results {
 public:
  explicit Results(const std::filesystem::path& path);

  /// The check reads this file, so it is not lost even if an earlier check wrote it.
  void protect(const std::filesystem::path& input) { folder_.protect(input); }

  /// Returns the executable. Each version of a program has a name of its own, so earlier results stay whole.
  std::filesystem::path build(const runner::Recipe& recipe);
  /// Copies the executable, unless `build` made it, and its libraries: see kept_program.hpp.
  void keep_program(const std::filesystem::path& executable);
  /// Takes the program that another output folder keeps, if it does.
  void copy_program(const std::filesystem::path& folder, const findings::Origin& origin);
  /// For a merge, whose runs were made elsewhere, with these `OMP_` variables.
  void set_environment(std::vector<std::string> variables) { environment_ = std::move(variables); }
  /// Removes the results of earlier checks, but for the state and the witnesses of one that is `resumed`.
  void start(const workers::CheckState& state, bool resumed);

  void store_finding(findings::ConfirmedFinding& confirmed);
  /// Gives a witness to each failure that was met and not confirmed.
  void store_unconfirmed(workers::SearchState& search);
  std::string store_test(findings::Witness witness);
  std::string store_test_source(const std::string& suffix, const std::string& text);
  void store_state(const workers::CheckState& state);
  /// Adds notes on what was set aside or could not be stored.
  void store_report(report::Report& report);

 private:
  std::string next_name(const std::string& stem, const std::string& suffix);
  std::string store(findings::Witness witness, const std::string& stem);
  std::string text_within_limit(findings::Witness witness, const std::string& name);
  void keep_executable(const std::filesystem::path& draft);
  void keep_libraries(const Libraries& libraries);
  [[nodiscard]] std::filesystem::path draft_copy_of(const std::filesystem::path& file) const;

  OutputFolder folder_;
  findings::Origin origin_;
  /// The executable's name; empty if the folder has none.
  std::string executable_;
  /// None if the variables of the runs are not known.
  std::optional<std::vector<std::string>> environment_;
  /// The files that `start` must not remove.
  std::set<std::string> kept_;
  /// The last number that each stem of a name was given.
  std::map<std::string, unsigned> last_numbers_;
  std::vector<std::string> notes_;
};

/// None if the folder has none. Throws `UserError` if it is damaged or too large.
std::optional<workers::CheckState> load_state(const std::filesystem::path& folder);

}  // namespace heddle::commands
