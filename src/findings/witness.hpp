#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "findings/signature.hpp"
#include "runner/build.hpp"
#include "runner/runner.hpp"

namespace heddle::findings {

/// Which program a check was about, and how to make it again.
struct Origin {
  /// The recipe has no files if the user brought an executable.
  runner::Recipe recipe;
  /// Of the executable.
  std::string hash;
  /// The hash of each of the user's sources and headers, by its path from the recipe's directory.
  std::map<std::string, std::string> sources;

  bool operator==(const Origin&) const = default;
};

/// One run, with all that it takes to repeat it. docs/formats.md describes its file.
struct Witness {
  Origin origin;
  /// In a file, a relative path to the executable starts at the file's folder.
  runner::Launch launch;
  Test test;
  /// None for a generated test that passes.
  std::optional<Signature> finding;
  std::string message;
  /// The GoogleTest or JUnit test, if there is one.
  std::string test_name;
  /// The `OMP_` variables of the check, as `NAME=value`. None if they are not known.
  std::optional<std::vector<std::string>> environment;
  /// The check had a baseline with this finding.
  bool is_known = false;

  bool operator==(const Witness&) const = default;
};

inline constexpr std::size_t max_witness_bytes = 64 << 20;
inline constexpr int max_witness_nesting = 16;

std::string to_json(const Witness& witness);
/// Throws `UserError`, with the cause, unless `text` is a well-formed witness.
Witness parse_witness(std::string_view text);
/// Makes the executable's path absolute.
Witness read_witness(const std::filesystem::path& file);

}  // namespace heddle::findings
