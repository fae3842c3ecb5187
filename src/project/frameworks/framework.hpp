// How heddle asks a test framework for its tests, and has it run one. models/frameworks/ watches the run.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "project/suite.hpp"

namespace heddle::project {

struct Suite {
  const runner::Launch& launch;
  const ProgramMap& map;
  /// `--gtest_filter`; empty for none.
  const std::string& own_filter;
};

struct TestList {
  /// None if the program selects none, or cannot be asked.
  std::vector<TestCase> tests;
  /// The names of those that the framework would not run.
  std::vector<std::string> disabled;
};

struct Framework {
  std::string_view name;
  bool (*is_used_by)(const ProgramMap& map);
  TestList (*list)(const Suite& suite);
};

extern const Framework boost_test;
extern const Framework catch2;
extern const Framework doctest;
extern const Framework google_test;
extern const Framework junit;

// For the frameworks' own files.

using Words = std::vector<std::string>;

bool calls_symbol(const ProgramMap& map, std::string_view start);
bool defines_symbol(const ProgramMap& map, std::string_view symbol);

/// Whether the word is one of the options, with or without `=` and a value.
bool is_option(std::string_view word, std::initializer_list<std::string_view> names);
bool has_option(const Words& words, std::initializer_list<std::string_view> names);
Words joined(Words first, const Words& second);

/// The lines that the program prints with these arguments. None if it runs a test all the same, as when its
/// `main` does not pass them on. Throws `UserError` if it fails, or prints too much.
Words ask_for_list(runner::Launch launch, Words arguments);

}  // namespace heddle::project
