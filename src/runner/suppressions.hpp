// Suppressions in ThreadSanitizer's format. Each is a line `TYPE:PATTERN`, and its pattern is matched against
// the functions, files and shared libraries of a stack, and against the name of a global variable.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::runner {

struct Suppression {
  enum class Type : std::uint8_t { race, race_top, deadlock, mutex, thread, signal, called_from_lib };

  Type type = Type::race;
  std::string pattern;

  /// Throws `UserError`, with a clause about the line, unless it is a suppression.
  static Suppression parse(std::string_view line);

  /// `*` stands for any text. The pattern may match anywhere, unless `^` or `$` ties it to an end.
  [[nodiscard]] bool matches(std::string_view text) const;
  /// The other types are for reports that heddle does not make.
  [[nodiscard]] bool has_effect() const { return type <= Type::mutex; }
};

/// The lines that are suppressions, without the blanks around them. Throws `UserError` for any other line but
/// a comment.
std::vector<std::string> read_suppressions(const std::filesystem::path& file);

}  // namespace heddle::runner
