#pragma once

#include <map>

#include "commands/output_folder.hpp"
#include "commands/state.hpp"

namespace heddle::commands {

/// What goes where in the output folder. Names that it returns are relative to that folder.
class Results {
 public:
  explicit Results(const std::filesystem::path& path);

  /// Returns the executable. Each version of a program has a name of its own, so earlier results stay whole.
  std::filesystem::path build(const Recipe& recipe);
  /// Takes the executable that another output folder holds, if it does.
  void copy_program(const std::filesystem::path& folder, const Origin& origin);
  /// Removes the results of earlier checks, but for the state and the witnesses of one that is `resumed`.
  void start(const State& state, bool resumed);

  void store_finding(Confirmed& confirmed);
  std::string store_test(Witness witness);
  std::string store_test_source(const std::string& suffix, const std::string& text);
  void store_state(const State& state);
  void store_report(const Report& report);

 private:
  std::string next_name(const std::string& stem, const std::string& suffix);
  std::string store(Witness witness, const std::string& stem);

  OutputFolder folder_;
  Origin origin_;
  /// Empty unless heddle built it.
  std::string executable_;
  std::set<std::string> kept_;
  std::map<std::string, unsigned> stored_;
};

/// None if the folder has none. Throws `UserError` if it is damaged.
std::optional<State> load_state(const std::filesystem::path& folder);

}  // namespace heddle::commands
