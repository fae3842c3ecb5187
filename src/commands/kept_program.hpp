// The copy of the program in an output folder, which lets that folder replay on another machine:
//
//   program/DIGEST                   the executable
//   program/DIGEST-libraries/NAME    each shared library that it needs, but for the system's and heddle's
//
// A Java program's libraries are the jars and folders of its class path, each named by its path's digest.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "support/files.hpp"

namespace heddle::commands {

/// Files, by their names in the folder of libraries.
using Libraries = std::map<std::string, std::filesystem::path>;

inline constexpr const char* program_folder_name = "program";

/// The name in `program/` of the executable with that hash.
std::string kept_name(const std::string& hash);
std::filesystem::path libraries_folder_of(const std::filesystem::path& kept_executable);

/// None unless the output folder has the executable, and it is unchanged.
std::optional<std::filesystem::path> find_kept_program(const std::filesystem::path& output_folder,
                                                       const std::string& hash);
Libraries kept_libraries(const std::filesystem::path& kept_executable);

/// The libraries that the executable loads here, and that another machine with heddle may lack.
Libraries own_libraries(const std::filesystem::path& executable);
/// Whether the file may be executed, and the dynamic linker finds all its libraries.
bool can_start(const std::filesystem::path& executable);

/// A kept program that cannot start where it is, in a scratch folder where it can. An archive may have lost
/// its permissions, and its run path names the folders of another machine.
class RelocatedProgram {
 public:
  explicit RelocatedProgram(const std::filesystem::path& kept_executable);

  [[nodiscard]] const std::filesystem::path& executable() const { return executable_; }
  /// Has its libraries and this heddle's runtime, and must be on the program's `LD_LIBRARY_PATH`.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }

 private:
  ScratchFolder folder_;
  std::filesystem::path executable_;
};

}  // namespace heddle::commands
