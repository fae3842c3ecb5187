#include "project/warnings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "project/targets.hpp"
#include "report/text.hpp"
#include "support/check.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"

namespace heddle::project {
namespace {

using Frame = ForeignWarning::Frame;

constexpr std::size_t max_file_bytes = 256 << 20;
constexpr std::size_t max_warnings_in_file = 100'000;

constexpr std::string_view sanitizer_headline = "WARNING: ThreadSanitizer: ";
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

/// `#1 worker(void*) /src/pool.cpp:31:5 (pool+0xd0f2) (BuildId: 4f2c)`, with or without the column.
std::optional<Frame> parse_frame(std::string_view text) {
  for (std::size_t space = text.rfind(' '); space != std::string_view::npos; space = text.rfind(' ')) {
    std::string_view word = text.substr(space + 1);
    text = text.substr(0, space);
    std::optional<unsigned> line;
    for (std::size_t colon = word.rfind(':'); colon != std::string_view::npos; colon = word.rfind(':')) {
      const std::optional<unsigned> number = parse_number<unsigned>(word.substr(colon + 1));
      if (!number) break;
      line = number;
      word = word.substr(0, colon);
    }
    if (line) return Frame{std::string(word), *line};
  }
  return std::nullopt;
}

/// Whether the stack under this heading is of a faulty access or lock. A report also has the stacks that made
/// its threads, memory and mutexes.
bool heads_faulty_stack(std::string_view heading, FindingKind kind) {
  const auto has = [&](std::string_view words) { return heading.find(words) != std::string_view::npos; };
  return kind == FindingKind::deadlock ? has("acquired here while holding")
                                       : has(" of size ") && !has("Location");
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

class WarningResolver {
 public:
  explicit WarningResolver(const ProgramMap& map) : map_(map) {}

  /// Each stack counts for its innermost frame that is in the program.
  Warning resolve(const ForeignWarning& foreign) {
    Warning warning{foreign.title, foreign.kind, {}};
    std::uint32_t target = 0;
    for (const std::vector<Frame>& stack : foreign.stacks) {
      for (const Frame& frame : stack) {
        const auto [files, is_new] = files_.try_emplace(frame.file);
        if (is_new) files->second = files_named(frame.file, map_, true);
        const std::vector<TargetBlock> blocks = blocks_at(files->second, frame.line, target, map_);
        if (blocks.empty()) continue;
        warning.places.insert(warning.places.end(), blocks.begin(), blocks.end());
        target++;
        break;
      }
      // The other places are no use without the first.
      if (target == 0 || target == max_targets) break;
    }
    return warning;
  }

 private:
  const ProgramMap& map_;
  std::map<std::string, std::vector<std::string>> files_;
};

std::vector<ForeignWarning> parse_file(const std::string& file) {
  const std::string text = read_file(file, max_file_bytes);
  const bool is_log = text.find(sanitizer_headline) != std::string::npos;
  const std::string_view start = report::trimmed(
      std::string_view(text).substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
  try {
    if (start.starts_with('{') && (!is_log || start.ends_with('}'))) return parse_sarif(text);
    return parse_sanitizer_log(text);
  } catch (const UserError& error) {
    throw UserError(fmt::format("--warnings {}: {}", file, error.what()));
  }
}

}  // namespace

FindingKind kind_described_by(std::string_view words) {
  // Rules are spelled in every way: `core.NullDereference`, `cpp/use-after-free`, `zerodiv`.
  std::string letters;
  for (const unsigned char c : words)
    if (std::isalpha(c) != 0) letters += static_cast<char>(std::tolower(c));
  using enum FindingKind;
  static constexpr std::pair<std::string_view, FindingKind> signs[] = {{"deadlock", deadlock},
                                                                       {"lockorder", deadlock},
                                                                       {"datarace", data_race},
                                                                       {"racecondition", data_race},
                                                                       {"threadsafety", data_race},
                                                                       {"useafterfree", use_after_free},
                                                                       {"afteritisfreed", use_after_free},
                                                                       {"doublefree", invalid_free},
                                                                       {"nullderef", null_dereference},
                                                                       {"nullpointer", null_dereference},
                                                                       {"dividezero", division_by_zero},
                                                                       {"divisionbyzero", division_by_zero},
                                                                       {"zerodiv", division_by_zero},
                                                                       {"outofbound", out_of_bounds},
                                                                       {"arraybound", out_of_bounds},
                                                                       {"bufferoverflow", out_of_bounds},
                                                                       {"bufferoverrun", out_of_bounds}};
  for (const auto& [sign, kind] : signs)
    if (letters.find(sign) != std::string::npos) return kind;
  return target;
}

void add_warning(std::vector<ForeignWarning>& warnings, ForeignWarning warning) {
  if (warnings.size() == max_warnings_in_file)
    throw UserError(fmt::format("it has more than {} warnings", max_warnings_in_file));
  warnings.push_back(std::move(warning));
}

std::vector<ForeignWarning> parse_sanitizer_log(std::string_view text) {
  std::vector<ForeignWarning> warnings;
  bool in_report = false;
  bool in_faulty_stack = false;
  while (!text.empty()) {
    const std::string_view line = report::trimmed(take_line(text));
    if (const std::size_t start = line.find(sanitizer_headline); start != std::string_view::npos) {
      std::string_view what = line.substr(start + sanitizer_headline.size());
      what = what.substr(0, what.find(" (pid="));
      add_warning(warnings, {"ThreadSanitizer: " + std::string(what), kind_described_by(what), {}});
      in_report = true;
      // Other reports start with the stack of the call that they are about.
      in_faulty_stack = warnings.back().kind == FindingKind::target;
      if (in_faulty_stack) warnings.back().stacks.emplace_back();
    } else if (!in_report || line.starts_with("SUMMARY:")) {
      in_report = false;
    } else if (!line.starts_with('#')) {
      in_faulty_stack =
          warnings.back().kind != FindingKind::target && heads_faulty_stack(line, warnings.back().kind);
      if (in_faulty_stack) warnings.back().stacks.emplace_back();
    } else if (const std::optional<Frame> frame = parse_frame(line); frame && in_faulty_stack) {
      warnings.back().stacks.back().push_back(*frame);
    }
  }
  if (warnings.empty()) throw UserError("it is not SARIF, and has no report of ThreadSanitizer's");
  return warnings;
}

std::vector<Warning> read_warnings(const std::vector<std::string>& files, const ProgramMap& map,
                                   std::vector<std::string>& notes) {
  WarningResolver resolver(map);
  std::vector<Warning> warnings;
  for (const std::string& file : files) {
    const std::vector<ForeignWarning> all = parse_file(file);
    std::size_t left_out = 0;
    for (const ForeignWarning& foreign : all) {
      Warning warning = resolver.resolve(foreign);
      const auto is_same = [&](const Warning& other) {
        return other.kind == warning.kind && other.places == warning.places;
      };
      if (warning.places.empty())
        left_out++;
      else if (std::ranges::none_of(warnings, is_same))
        warnings.push_back(std::move(warning));
    }
    if (left_out > 0 && left_out == all.size())
      throw UserError(
          fmt::format("--warnings {}: no warning in it is on a line of this program that has code", file));
    if (all.empty()) notes.push_back(file + " has no warnings");
    if (left_out > 0)
      notes.push_back(fmt::format("{}: left out {} on no line of this program's code", file,
                                  report::counted(left_out, "warning")));
  }
  return warnings;
}

}  // namespace heddle::project
