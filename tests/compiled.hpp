#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "runner/command.hpp"

namespace heddle {

/// Builds `name`.c from the suite's `PROGRAMS` folder with `HEDDLE_CC`.
inline std::filesystem::path compiled(const std::string& name) {
  const std::filesystem::path executable = std::filesystem::current_path() / name;
  const runner::Command::Result result =
      runner::Command({HEDDLE_CC, "-O1", name + ".c", "-o", executable}, PROGRAMS).wait();
  EXPECT_TRUE(result.succeeded) << result.output;
  return executable;
}

}  // namespace heddle
