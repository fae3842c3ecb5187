#include "cli/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "support/check.hpp"
#include "support/numbers.hpp"

namespace heddle::cli {
namespace {

constexpr std::string_view options_with_value[] = {"-D", "-U",       "-I",      "-L",
                                                   "-l", "-isystem", "-iquote", "-include"};
constexpr std::string_view option_prefixes[] = {"-O", "-std=", "-pthread",  "-f",    "-W",           "-w",
                                                "-m", "-g",    "-pedantic", "-ansi", "--class-path="};

/// The factor for each suffix.
using Units = std::map<std::string, double>;

/// A number followed by a unit; 0 if the text is not that.
template <class Number>
double parse_quantity(const std::string& text, const Units& units) {
  Number count = 0;
  const char* const suffix = std::from_chars(text.data(), text.data() + text.size(), count).ptr;
  const auto unit = units.find(suffix);
  return unit == units.end() ? 0 : count * unit->second;
}

/// The second part is empty if there is no separator.
std::pair<std::string, std::string> split_at_last(const std::string& text, char separator) {
  const std::size_t at = text.rfind(separator);
  if (at == std::string::npos) return {text, ""};
  return {text.substr(0, at), text.substr(at + 1)};
}

}  // namespace

std::vector<std::string> take_program_arguments(std::vector<std::string>& words) {
  const auto dashes = std::ranges::find(words, "--");
  if (dashes == words.end()) return {};
  std::vector<std::string> arguments(dashes + 1, words.end());
  words.erase(dashes, words.end());
  return arguments;
}

std::vector<std::string> take_compiler_options(std::vector<std::string>& words) {
  std::vector<std::string> options;
  std::vector<std::string> rest;
  for (std::size_t i = 0; i < words.size(); i++) {
    const std::string& word = words[i];
    const auto starts = [&](std::string_view prefix) { return word.starts_with(prefix); };
    const bool is_class_path = word == "--class-path" || word == "-classpath" || word == "-cp";
    if (is_class_path || std::ranges::count(options_with_value, word) != 0) {
      i++;
      if (i == words.size()) throw UserError(word + " needs a value");
      options.push_back((is_class_path ? "--class-path=" : word) + words[i]);
    } else if (std::ranges::any_of(options_with_value, starts) ||
               std::ranges::any_of(option_prefixes, starts)) {
      options.push_back(word);
    } else {
      rest.push_back(word);
    }
  }
  words = std::move(rest);
  return options;
}

Seconds parse_duration(const std::string& text) {
  static const Units seconds = {{"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}};
  constexpr double ten_years = 3e8;
  const double duration = parse_quantity<double>(text, seconds);
  const bool is_in_range = duration > 0 && duration < ten_years;
  if (!is_in_range)
    throw UserError(fmt::format("--time takes a duration such as 30, 30s, 5m or 2h, not '{}'", text));
  return Seconds(duration);
}

std::uint64_t parse_megabytes(const std::string& text) {
  static const Units megabytes = {{"", 1}, {"M", 1}, {"MB", 1}, {"G", 1024}, {"GB", 1024}};
  const double size = parse_quantity<std::uint32_t>(text, megabytes);
  if (size == 0) throw UserError("--memory takes a size such as 500, 500M or 2G, not '" + text + "'");
  return static_cast<std::uint64_t>(size);
}

verdict::Shard parse_shard(const std::string& text) {
  constexpr unsigned max_shards = 1000;
  const auto [number, count] = split_at_last(text, '/');
  const verdict::Shard shard{parse_number<unsigned>(number).value_or(0),
                             parse_number<unsigned>(count).value_or(0)};
  if (shard.number == 0 || shard.number > shard.count || shard.count > max_shards)
    throw UserError(
        fmt::format("--shard takes I/N, with I from 1 to N and N up to {}, not '{}'", max_shards, text));
  return shard;
}

std::pair<std::string, std::uint32_t> parse_sized_name(const std::string& option, const std::string& text,
                                                       std::uint32_t highest) {
  const auto [name, digits] = split_at_last(text, '=');
  const std::uint32_t size = parse_number<std::uint32_t>(digits).value_or(0);
  if (name.empty() || size == 0 || size > highest)
    throw UserError(fmt::format("{} takes NAME=N, with N from 1 to {}, not '{}'", option, highest, text));
  return {name, size};
}

}  // namespace heddle::cli
