#include "cli/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "support/check.hpp"

namespace heddle::cli {
namespace {

constexpr std::string_view options_with_value[] = {"-D", "-U",       "-I",      "-L",
                                                   "-l", "-isystem", "-iquote", "-include"};
constexpr std::string_view option_prefixes[] = {"-O", "-std=", "-pthread",  "-f",    "-W",           "-w",
                                                "-m", "-g",    "-pedantic", "-ansi", "--class-path="};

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
    if (word == "--class-path" || word == "-classpath" || word == "-cp") {
      if (++i == words.size()) throw UserError(word + " needs a value");
      options.push_back("--class-path=" + words[i]);
    } else if (std::ranges::find(options_with_value, word) != std::end(options_with_value)) {
      if (++i == words.size()) throw UserError(word + " needs a value");
      options.push_back(word + words[i]);
    } else {
      const bool is_option =
          std::ranges::any_of(options_with_value, starts) || std::ranges::any_of(option_prefixes, starts);
      (is_option ? options : rest).push_back(word);
    }
  }
  words = std::move(rest);
  return options;
}

Seconds parse_duration(const std::string& text) {
  static const std::map<std::string, double> units = {
      {"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}};
  constexpr double ten_years = 3e8;
  double count = 0;
  const char* const end = text.data() + text.size();
  const auto unit = units.find(std::string(std::from_chars(text.data(), end, count).ptr, end));
  if (unit == units.end() || !(count > 0 && count * unit->second < ten_years))
    throw UserError(fmt::format("--time takes a duration such as 30, 30s, 5m or 2h, not '{}'", text));
  return Seconds(count * unit->second);
}

std::uint64_t parse_megabytes(const std::string& text) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::string_view unit = end;
  const bool is_gigabytes = unit == "G" || unit == "GB";
  if (error != std::errc() || number == 0 || !(is_gigabytes || unit.empty() || unit == "M" || unit == "MB"))
    throw UserError("--memory takes a size such as 500, 500M or 2G, not '" + text + "'");
  return std::uint64_t{number} << (is_gigabytes ? 10 : 0);
}

verdict::Shard parse_shard(const std::string& text) {
  constexpr unsigned max_shards = 1000;
  verdict::Shard shard{0, 0};
  const char* const end = text.data() + text.size();
  const char* const slash = std::from_chars(text.data(), end, shard.number).ptr;
  if (*slash != '/' || std::from_chars(slash + 1, end, shard.count).ptr != end || shard.number == 0 ||
      shard.number > shard.count || shard.count > max_shards)
    throw UserError(
        fmt::format("--shard takes I/N, with I from 1 to N and N up to {}, not '{}'", max_shards, text));
  return shard;
}

std::pair<std::string, std::uint32_t> parse_sized_name(const std::string& option, const std::string& text,
                                                       std::uint32_t highest) {
  const std::size_t equals = text.rfind('=');
  const char* const end = text.data() + text.size();
  std::uint32_t size = 0;
  const bool has_name = equals != std::string::npos && equals != 0;
  if (!has_name || std::from_chars(&text[equals + 1], end, size).ptr != end || size == 0 || size > highest)
    throw UserError(fmt::format("{} takes NAME=N, with N from 1 to {}, not '{}'", option, highest, text));
  return {text.substr(0, equals), size};
}

}  // namespace heddle::cli
