#include "project/compile_commands.hpp"

#include <fmt/core.h>
#include <wordexp.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "report/text.hpp"
#include "runner/file_options.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace heddle::project {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using Words = std::vector<std::string>;

constexpr std::string_view macro_options[] = {"-D", "-U"};
constexpr std::string_view path_options[] = {"-I",       "-isystem", "-iquote",    "-idirafter", "-isysroot",
                                             "-include", "-imacros", "--sysroot=", "--sysroot"};
/// Their values are the next word, and could be taken for options.
constexpr std::string_view other_options_with_value[] = {"-include-pch", "-mllvm", "-Xlinker", "-Xassembler"};
constexpr std::string_view kept_starts[] = {
    "-std=",  "-stdlib=", "-ansi",    "-pthread", "-nostdinc", "-march=", "-mavx",    "-msse", "-mssse",
    "-mcx16", "-mbmi",    "-mpopcnt", "-mlzcnt",  "-mfma",     "-maes",   "-mpclmul", "-mrtm"};
/// Each comes after `-f` or `-fno-`.
constexpr std::string_view kept_features[] = {
    "access-control",  "aligned-new",        "builtin",        "char8_t",
    "common",          "exceptions",         "gnu89-inline",   "ms-extensions",
    "openmp",          "openmp-simd",        "operator-names", "rtti",
    "short-enums",     "short-wchar",        "signed-char",    "sized-deallocation",
    "strict-overflow", "threadsafe-statics", "unsigned-char",  "wrapv"};

/// As a shell would, but no command runs.
Words split(const std::string& command) {
  wordexp_t words;
  const int error = wordexp(report::replaced(command, "\n", " ").c_str(), &words, WRDE_NOCMD | WRDE_UNDEF);
  if (error != 0) throw UserError("-p cannot read a command that needs a shell: " + command);
  Words result(words.we_wordv, words.we_wordv + words.we_wordc);
  wordfree(&words);
  return result;
}

/// With the contents of each `@FILE` in its place. The map of a C++ module is written only as the build runs.
Words arguments_of(const Json& entry, const fs::path& folder) {
  const Words given =
      entry.contains("arguments") ? entry["arguments"].get<Words>() : split(entry.at("command"));
  Words words;
  for (const std::string& word : given) {
    if (word == "-Xclang" || word.ends_with(".modmap")) continue;
    const Words more = word.starts_with('@') ? split(read_file(folder / word.substr(1))) : Words{word};
    words.insert(words.end(), more.begin(), more.end());
  }
  return words;
}

/// The first of `starts` that the word starts with; empty if there is none.
template <std::size_t Count>
std::string start_of(const std::string& word, const std::string_view (&starts)[Count]) {
  const auto* start =
      std::ranges::find_if(starts, [&](std::string_view each) { return word.starts_with(each); });
  return start != std::end(starts) ? std::string(*start) : "";
}

bool is_kept_feature(const std::string& word) {
  return std::ranges::any_of(kept_features, [&](std::string_view feature) {
    return word == fmt::format("-f{}", feature) || word == fmt::format("-fno-{}", feature);
  });
}

std::string with_absolute_path(std::string option, const std::string& path, const fs::path& folder) {
  const fs::path whole = (folder / path).lexically_normal();
  // The compiler looks for such a file among the include folders too.
  const bool is_searched_for = (option == "-include" || option == "-imacros") && !fs::exists(whole);
  if (option == "--sysroot") option += '=';
  return option + (is_searched_for ? path : whole.string());
}

/// Each with its value in the same word.
Words options_of(const Json& entry, const fs::path& folder) {
  const Words words = arguments_of(entry, folder);
  Words options;
  for (std::size_t i = 1; i < words.size(); i++) {
    const std::string& word = words[i];
    const auto take_value = [&](const std::string& option) {
      if (word != option || i + 1 == words.size()) return word.substr(option.size());
      i++;
      return words[i];
    };
    if (std::ranges::count(other_options_with_value, word) != 0) {
      i++;
    } else if (const std::string macro = start_of(word, macro_options); !macro.empty()) {
      options.push_back(macro + take_value(macro));
    } else if (const std::string path = start_of(word, path_options); !path.empty()) {
      options.push_back(with_absolute_path(path, take_value(path), folder));
    } else if (!start_of(word, kept_starts).empty() || is_kept_feature(word)) {
      options.push_back(word);
    }
  }
  return options;
}

/// By the first entry for the source.
Words options_for_source(const Json& entries, const fs::path& database, const std::string& source) {
  for (const Json& entry : entries) {
    const fs::path folder = fs::absolute(database).parent_path() / entry.at("directory").get<std::string>();
    std::error_code missing;
    if (fs::equivalent(folder / entry.at("file").get<std::string>(), source, missing))
      return options_of(entry, folder);
  }
  throw UserError(fmt::format("{} has no command for {}", database.string(), source));
}

bool is_source(const std::string& file) {
  const runner::FileKind kind = runner::kind_of_file(file);
  return kind == runner::FileKind::c || kind == runner::FileKind::cxx;
}

}  // namespace

void take_compile_commands(const fs::path& folder, runner::Recipe& recipe) {
  const fs::path database = fs::is_directory(folder) ? folder / "compile_commands.json" : folder;
  Words sources;
  std::ranges::copy_if(recipe.files, std::back_inserter(sources), is_source);
  if (sources.empty()) throw UserError("-p needs C or C++ source");
  std::vector<Words> lists;
  try {
    const Json entries = Json::parse(read_file(database));
    for (const std::string& source : sources) lists.push_back(options_for_source(entries, database, source));
  } catch (const Json::exception& error) {
    throw UserError(fmt::format("{} is no compilation database: {}", database.string(), error.what()));
  }

  Words options = lists.front();
  const bool are_alike = std::ranges::count(lists, options) == std::ssize(lists);
  if (!are_alike) {
    options.clear();
    for (std::size_t i = 0; i < sources.size(); i++)
      for (const std::string& option : lists[i]) options.push_back(runner::only_for(sources[i], option));
  }
  recipe.options.insert(recipe.options.begin(), options.begin(), options.end());
}

}  // namespace heddle::project
