#include "runner/java/java.hpp"

#include <langinfo.h>
#include <strings.h>
#include <unistd.h>

#include <clocale>
#include <cstdlib>
#include <fstream>

#include "runner/command.hpp"
#include "runner/java/jvm.hpp"
#include "support/check.hpp"

namespace heddle::runner {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view test_option = "--heddle-test=";

/// Also if the locale is not installed, since a JVM then stays in the C locale.
bool locale_is_ascii() {
  const locale_t locale = newlocale(LC_ALL_MASK, "", nullptr);
  if (locale == nullptr) return true;
  const bool is_ascii = std::string_view(nl_langinfo_l(CODESET, locale)) == "ANSI_X3.4-1968";
  freelocale(locale);
  return is_ascii;
}

bool has_suffix(const fs::path& file, const char* suffix) {
  return strcasecmp(file.extension().c_str(), suffix) == 0;
}

/// Empty unless `JAVA_HOME` is a JDK 21.
fs::path java_21() {
  const char* const home = std::getenv("JAVA_HOME");
  if (home == nullptr || *home == '\0') return {};
  std::ifstream release(fs::path(home) / "release");
  for (std::string line; std::getline(release, line);) {
    if (line.starts_with("JAVA_VERSION=\"21.") || line == "JAVA_VERSION=\"21\"")
      return fs::absolute(home) / "bin/java";
  }
  return {};
}

/// Such a program has this as its jar's comment; see Bundle.java.
bool was_built_for_21(const fs::path& program) {
  constexpr std::string_view comment = "for Java 21";
  std::string end(comment.size(), '\0');
  std::ifstream(program, std::ios::binary)
      .seekg(-std::ssize(end), std::ios::end)
      .read(end.data(), std::ssize(end));
  return end == comment;
}

/// A program runs on the release that it was built with, since its witnesses hold the JDK's own steps.
fs::path java_for(const fs::path& program) {
  const bool wants_21 = program.empty() ? !java_21().empty() : was_built_for_21(program);
  const fs::path java = wants_21 ? java_21() : HEDDLE_JAVA;
  if (access(java.c_str(), X_OK) == 0) return java;
  throw UserError(wants_21 ? "this program needs Java 21; set JAVA_HOME to such a JDK"
                           : "checking Java needs a JDK; install openjdk-17-jdk-headless and libasm-java");
}

}  // namespace

std::vector<std::string> jvm_environment() {
  if (!locale_is_ascii()) return {};
  return {"LC_ALL=C.UTF-8"};
}

std::vector<std::string> jvm_command(const fs::path& program) {
  const fs::path runner = (own_folder() / "../lib/heddle/heddle-runner.jar").lexically_normal();
  if (!fs::exists(runner))
    throw UserError(
        "this heddle was built without Java; install openjdk-17-jdk-headless, libasm-java and junit5, and "
        "build it again");
  std::vector<std::string> words = {
      java_for(program), "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xshare:auto", "-Xss16m", "-cp", runner};
  const char* const users_locale = std::getenv("LC_ALL");
  words.push_back(std::string("-Dheddle.LC_ALL=") + (users_locale != nullptr ? users_locale : ""));
  words.push_back("-Dheddle.layout=" + wire_layout());
  return words;
}

bool is_java_input(const fs::path& input) {
  std::error_code ignored;
  return has_suffix(input, ".java") || has_suffix(input, ".jar") ||
         (kind_of_file(input) == FileKind::other && fs::is_directory(input, ignored));
}

void build_java(const Recipe& recipe, const fs::path& program) {
  std::vector<std::string> words = jvm_command({});
  words.insert(words.end(), {"-XX:TieredStopAtLevel=1", "heddle.Builder", fs::absolute(program)});
  if (!recipe.entry.empty()) words.push_back("--entry=" + recipe.entry);
  for (const std::string& array : recipe.arrays) words.push_back("--array=" + array);
  for (const std::string& option : recipe.options) {
    if (!option.starts_with("--class-path=")) throw UserError(option + " is not for Java");
    words.push_back(option);
  }
  for (const std::string& file : recipe.files) {
    if (!is_java_input(recipe.directory / file)) throw UserError(file + " cannot be part of a Java program");
    words.push_back(file);
  }
  const Command::Result result = Command(words, recipe.directory, jvm_environment()).wait();
  if (!result.succeeded) throw UserError(result.output);
}

bool is_java_program(const fs::path& program) {
  constexpr std::string_view zip_signature = "PK\3\4";
  std::string start(zip_signature.size(), '\0');
  std::ifstream(program, std::ios::binary).read(start.data(), std::ssize(start));
  return start == zip_signature;
}

std::vector<fs::path> class_path_of(const fs::path& program) {
  // The jar's first entry is a description that is not compressed, and has these lines third; see
  // Bundle.java.
  constexpr std::string_view key = "class-path\t";
  std::ifstream jar(program, std::ios::binary);
  std::string line;
  while (std::getline(jar, line) && !line.starts_with("entry\t")) continue;
  std::vector<fs::path> entries;
  while (std::getline(jar, line) && line.starts_with(key)) entries.emplace_back(line.substr(key.size()));
  return entries;
}

Launch launch_with_one_worker(Launch launch) {
  launch.arguments.insert(launch.arguments.begin(), "--heddle-one-worker");
  return launch;
}

RunnerOptions under_java_debugger(std::uint16_t port) {
  return {.back_end = BackEnd::plain,
          .patience = std::chrono::years(1),
          .wrapper = {"-Dheddle.debug=" + std::to_string(port)}};
}

std::vector<std::string> java_tests(const ProgramMap& program) {
  std::vector<std::string> tests;
  for (const Function& function : program.functions)
    if (function.symbol == "heddle.test") tests.push_back(function.name);
  return tests;
}

Launch launch_for_java_test(Launch launch, const std::string& test) {
  launch.arguments.push_back(std::string(test_option) + test);
  return launch;
}

bool is_of_java_test(const Launch& launch) {
  return !launch.arguments.empty() && launch.arguments.back().starts_with(test_option);
}

}  // namespace heddle::runner
