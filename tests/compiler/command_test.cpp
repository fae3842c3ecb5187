#include "compiler/command.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace heddle::compiler {
namespace {

using Words = std::vector<std::string>;

CompilerCommand command_for(const Words& arguments) {
  return compiler_command({"clang", "/opt/h"}, arguments);
}

std::ptrdiff_t position(const Words& arguments, const std::string& word) {
  const Words command = command_for(arguments).arguments;
  const auto found = std::ranges::find(command, word);
  return found == command.end() ? -1 : found - command.begin();
}

const char* const runtime = "/opt/h/lib/heddle/libheddle-rt.so";

TEST(CompilerCommand, LinksTheRuntimeFirstAndTheModelsLast) {
  const Words link = {"main.o", "-lz", "-o", "main"};
  EXPECT_GT(position(link, runtime), 0);
  EXPECT_LT(position(link, runtime), position(link, "main.o"));
  EXPECT_GT(position(link, "/opt/h/lib/heddle/libheddle-models.a"), position(link, "-lz"));
}

TEST(CompilerCommand, LinksNothingUnlessAskedTo) {
  for (const Words& arguments : {Words{"-c", "a.c"},
                                 {"-E", "-"},
                                 {"--version"},
                                 {"-v", "-I", "folder"},
                                 {"-x", "c++-header", "a.h"}}) {
    EXPECT_EQ(position(arguments, runtime), -1) << arguments.front();
  }
}

TEST(CompilerCommand, OverridesWhatWouldHideTheProgram) {
  const Words arguments = {"-g0", "-flto=thin", "-fsanitize=address", "-static", "a.c"};
  EXPECT_GT(position(arguments, "-g"), position(arguments, "-g0"));
  for (const char* option : {"-flto=thin", "-fsanitize=address", "-static"})
    EXPECT_EQ(position(arguments, option), -1);
}

TEST(CompilerCommand, UsesOneOpenMpRuntime) {
  for (const char* option : {"-fopenmp", "-fopenmp=libgomp", "-fopenmp=libiomp5"}) {
    const Words link = {option, "-L/usr/lib/llvm-19/lib", "a.c"};
    EXPECT_GT(position(link, "-fopenmp=libomp"), 0);
    EXPECT_GT(position(link, "-L/opt/h/lib/heddle"), 0);
    EXPECT_LT(position(link, "-L/opt/h/lib/heddle"), position(link, "-L/usr/lib/llvm-19/lib"));
  }
}

TEST(CompilerCommand, TellsThePassOfSystemFolders) {
  EXPECT_EQ(command_for({"-isystem", "a", "-isystemb", "-Ic"}).system_headers, "/opt/h/include:a:b");
}

}  // namespace
}  // namespace heddle::compiler
