#include "project/targets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <numeric>
#include <set>

#include "report/text.hpp"
#include "support/check.hpp"
#include "support/numbers.hpp"

namespace heddle::project {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_files_suggested = 3;

/// The lines with code of each of the user's files.
using CodeLines = std::map<std::string, std::set<unsigned>>;

CodeLines code_lines(const ProgramMap& map) {
  CodeLines files;
  for (const Site& site : map.sites)
    for (const std::uint32_t statement : site.statements)
      files[map.lines[statement].file].insert(map.lines[statement].line);
  return files;
}

/// How many components the paths have in common at their ends.
std::size_t shared_ending(const fs::path& a, const fs::path& b) {
  const std::vector<fs::path> left(a.begin(), a.end());
  const std::vector<fs::path> right(b.begin(), b.end());
  return std::mismatch(left.rbegin(), left.rend(), right.rbegin(), right.rend()).first - left.rbegin();
}

std::size_t edit_distance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0];
    row[0]++;
    for (std::size_t i = 1; i < row.size(); i++) {
      const std::size_t replaced = diagonal + (letter == b[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

/// Adds the last line with code before `line`, and the first from there on.
void suggest(const std::string& file, const std::set<unsigned>& lines, unsigned line,
             std::vector<std::string>& places) {
  const auto after = lines.lower_bound(line);
  const auto add = [&](unsigned number) {
    places.push_back(fmt::format("{}:{}", report::short_path(file), number));
  };
  if (after != lines.begin() && !lines.contains(line)) add(*std::prev(after));
  if (after != lines.end()) add(*after);
}

[[noreturn]] void refuse(const std::string& place, const std::string& name, unsigned line,
                         const ProgramMap& map) {
  const CodeLines code = code_lines(map);
  std::vector<std::string> files = files_named(name, map, false);
  const std::string fault = files.empty() ? name + " is not part of the program" : "that line has no code";
  if (files.empty()) {
    for (const auto& [file, lines] : code) files.push_back(file);
    std::ranges::sort(files, {}, [&](const std::string& file) {
      return std::pair(edit_distance(fs::path(file).filename(), fs::path(name).filename()), file);
    });
    files.resize(std::min(files.size(), max_files_suggested));
  }
  std::vector<std::string> places;
  for (const std::string& file : files) suggest(file, code.at(file), line, places);
  throw UserError(
      fmt::format("--target {}: {}{}{}", place, fault,
                  places.empty() ? "" : "; the nearest lines that would do: ", fmt::join(places, ", ")));
}

std::pair<std::string, unsigned> parse_place(const std::string& place) {
  const std::size_t colon = place.rfind(':');
  const bool has_file = colon != std::string::npos && colon != 0;
  const std::optional<unsigned> line =
      has_file ? parse_number<unsigned>(place.substr(colon + 1)) : std::nullopt;
  if (!line || *line == 0) throw UserError(fmt::format("--target takes FILE:LINE, not '{}'", place));
  return {place.substr(0, colon), *line};
}

}  // namespace

std::vector<std::string> files_named(const std::string& name, const ProgramMap& map, bool from_elsewhere) {
  std::set<std::string_view> all;
  for (const Site& site : map.sites)
    for (const std::uint32_t statement : site.statements) all.insert(map.lines[statement].file);

  const fs::path path = fs::path(name).lexically_normal();
  std::error_code ignored;
  const bool must_be_same = !from_elsewhere && fs::exists(path, ignored);
  // A name of this checkout must match in all its components.
  std::size_t longest =
      from_elsewhere ? 1 : std::max<std::size_t>(std::distance(path.begin(), path.end()), 1);
  std::vector<std::string> files;
  for (const std::string_view file : all) {
    std::size_t likeness = 0;
    if (fs::equivalent(path, file, ignored)) {
      likeness = SIZE_MAX;
    } else if (!must_be_same) {
      likeness = shared_ending(path, file);
    }
    if (likeness > longest) files.clear();
    if (likeness >= longest) files.emplace_back(file);
    longest = std::max(longest, likeness);
  }
  return files;
}

std::vector<TargetBlock> blocks_at(const std::vector<std::string>& files, unsigned line, std::uint32_t target,
                                   const ProgramMap& map) {
  const auto is_wanted = [&](std::uint32_t statement) {
    return map.lines[statement].line == line && std::ranges::count(files, map.lines[statement].file) != 0;
  };
  std::vector<TargetBlock> blocks;
  for (const Site& site : map.sites)
    if (std::ranges::any_of(site.statements, is_wanted)) blocks.push_back({target, site.block, line});
  return blocks;
}

std::vector<TargetBlock> resolve_targets(const std::vector<std::string>& places, const ProgramMap& map) {
  if (places.size() > max_targets)
    throw UserError(fmt::format("--target can be given at most {} times", max_targets));
  std::vector<TargetBlock> all;
  for (std::uint32_t target = 0; target < places.size(); target++) {
    const std::string& place = places[target];
    const auto [name, line] = parse_place(place);
    const std::vector<std::string> files = files_named(name, map, false);
    if (files.size() > 1)
      throw UserError(fmt::format("--target {}: that could be any of {}", place, fmt::join(files, ", ")));
    const std::vector<TargetBlock> blocks = blocks_at(files, line, target, map);
    if (blocks.empty()) refuse(place, name, line, map);
    all.insert(all.end(), blocks.begin(), blocks.end());
  }
  return all;
}

bool targets_fit(const std::vector<TargetBlock>& targets, const ProgramMap& map) {
  return std::ranges::all_of(targets, [&](const TargetBlock& place) {
    const auto is_its_line = [&](std::uint32_t statement) { return map.lines[statement].line == place.line; };
    return place.target < max_targets && index(place.block) < map.sites.size() &&
           std::ranges::any_of(map[place.block].statements, is_its_line);
  });
}

}  // namespace heddle::project
