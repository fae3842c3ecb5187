#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace heddle::runner {

/// How to make a program from source. A witness records it.
struct Recipe {
  /// Where relative paths in `files` and `options` start.
  std::filesystem::path directory;
  /// Sources, objects and libraries, in the order for linking.
  std::vector<std::string> files;
  /// As the compiler takes them, each with its value in the same word where the compiler allows that.
  std::vector<std::string> options;
  /// The function to start at; empty for `main`.
  std::string entry;
  /// `NAME=N`: that parameter of the entry points to N elements.
  std::vector<std::string> arrays;

  bool operator==(const Recipe&) const = default;
};

enum class FileKind : std::uint8_t { c, cxx, linkable, other };

/// Judges by the file's name alone.
FileKind kind_of_file(const std::filesystem::path& file);

/// Compiles and links with heddle's compilers, which lie beside the running executable. Objects go beside
/// `executable` for a moment. Throws `UserError`, with the compiler's own words, if that fails.
void build(const Recipe& recipe, const std::filesystem::path& executable);

}  // namespace heddle::runner
