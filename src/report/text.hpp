// Source text, names and program output can hold any bytes. These functions make them safe to show.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "trace/target_status.hpp"

namespace heddle::report {

/// Valid UTF-8 with no control character but tab and newline. Other bytes are taken for Latin-1.
std::string printable(std::string_view bytes);
std::vector<std::string> printable(const std::vector<std::string>& lines);
/// Whether the byte is one of a UTF-8 character, other than its first.
bool is_continuation_byte(char byte);
/// For XML and HTML, in text and in attributes.
std::string escape_markup(std::string_view bytes);
/// With its quotes, as a C literal.
std::string c_literal(std::string_view bytes, char quote = '"');
/// As one word for a POSIX shell.
std::string shell_word(std::string_view word);
/// "12,345".
std::string grouped(std::uint64_t count);
/// "1 run", "12,345 runs".
std::string counted(std::uint64_t count, std::string_view noun);
/// "100 ms", "1.5 s".
std::string duration_text(std::int64_t nanoseconds);
/// A program's output, after a line that counts the lines that were not kept, if there are any.
std::string marked_output(std::string_view output, std::uint64_t dropped_lines);
std::string_view trimmed(std::string_view text);
std::string replaced(std::string_view text, std::string_view old, std::string_view replacement);
/// Adds an item to a list that is separated by commas.
void append_item(std::string& list, std::string_view item);

/// Relative to the working directory, if the path lies below that.
std::string short_path(const std::string& path);
/// "queue.c:12".
std::string place_text(const SourceLine& place);
/// The same without the folder; empty if the place has no line.
std::string brief_place(const SourceLine& place);

/// "not reached", and so on.
std::string_view name_of(TargetStatus::State state);
/// The target's title, lines and state, with what stood in the way.
std::string target_text(const TargetStatus& target);

/// Reads each source file once.
class SourceText {
 public:
  /// Printable, without line ends. Empty if the file cannot be read.
  const std::vector<std::string>& lines(const std::string& file);
  /// Empty if there is no such line.
  std::string_view line(const SourceLine& place);

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace heddle::report
