// Where a path leads. The kernel is asked, so symbolic links, `..` and folder descriptors mean what they will
// mean to the call itself.
#pragma once

#include <string_view>

#include "runtime/base/process.hpp"
#include "runtime/kernel/write_rule.hpp"

namespace heddle::rt::inline kernel {

/// A path that needs no heap. One that does not fit becomes empty.
class Path {
 public:
  Path() { text_[0] = '\0'; }
  explicit Path(std::string_view text) : Path() { append(text); }

  /// Adds a slash, if one is needed, and the name.
  Path& operator/=(std::string_view name);
  Path& operator+=(std::string_view text);
  /// Becomes the target of a symbolic link. Returns false, and stays as it is, if there is no such link.
  bool read_link(long folder, const char* name);
  void truncate(Word size);

  /// Of an absolute path that ends in a name, or is `/`.
  [[nodiscard]] Path parent() const;

  [[nodiscard]] const char* c_str() const { return text_; }
  [[nodiscard]] std::string_view view() const { return {text_, size_}; }

 private:
  void append(std::string_view text);

  Word size_ = 0;
  char text_[wire::max_path];
};

/// The path of a folder with no symbolic link in it, which is looked up once for all runs.
class ResolvedFolder {
 public:
  std::string_view of(const char* folder);

 private:
  char text_[wire::max_path] = {};
};

std::string_view scratch_folder();

/// Whether the path is the folder's, or lies below it. Both are resolved.
bool is_within(std::string_view path, std::string_view folder);

/// As the kernel names it. Empty if the descriptor is not open.
Path path_of_descriptor(long descriptor);

/// The absolute path of what a call would change, whether that exists or not. Empty if it cannot be told.
Path resolve(int folder, std::string_view path, Change change);

/// For a path that has been resolved.
Ruling rule_on(Change change, const Path& path);

/// The same relative path, from the folder in which heddle was started.
Path at_home(std::string_view path);

}  // namespace heddle::rt::inline kernel
