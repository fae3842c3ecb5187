// Java programs. They are built into one jar, which the JVM runner under java/ executes.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runner/build.hpp"
#include "runner/runner.hpp"

namespace heddle::runner {

/// A `.java` or `.jar` file, or a folder, which must then hold classes.
bool is_java_input(const std::filesystem::path& input);

/// Throws `UserError` if the program does not compile, or if this heddle has no Java.
void build_java(const Recipe& recipe, const std::filesystem::path& program);

/// Whether `build_java` made the file.
bool is_java_program(const std::filesystem::path& program);

/// The jars and folders of such a program's libraries, with those of its project and of a `Class-Path`.
std::vector<std::filesystem::path> class_path_of(const std::filesystem::path& program);

/// The JDK's pools then have one worker, as they had in release 0.1.0.
Launch launch_with_one_worker(Launch launch);

/// Under `BackEnd::plain`, each run has a new JVM.
std::unique_ptr<Runner> start_java_runner(const Launch& launch, const RunnerOptions& options);

/// The runner waits for a Java debugger on that loopback port, or on any free one for 0.
RunnerOptions under_java_debugger(std::uint16_t port);

/// A JUnit 5 class that repeats these runs of an entry method. None if source cannot repeat one of the runs,
/// because that run has threads, or inputs besides the parameters.
std::optional<std::string> junit_source(Launch launch, const std::vector<Test>& tests);

/// The JUnit tests that are the program's entries, if it has no other.
std::vector<std::string> java_tests(const ProgramMap& program);
Launch launch_for_java_test(Launch launch, const std::string& test);
bool is_of_java_test(const Launch& launch);

}  // namespace heddle::runner
