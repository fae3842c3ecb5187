// The rule alone. Nothing here touches a file.
#include "../../src/runtime/kernel/write_rule.hpp"

#include <gtest/gtest.h>

namespace heddle::rt {
namespace {

constexpr std::string_view scratch = "/tmp/scratch";

TEST(WriteRule, TheNullDeviceMayBeWrittenButNotRemovedOrReplaced) {
  EXPECT_EQ(rule_on(Change::content, "/dev/null", scratch), Ruling::harmless);
  EXPECT_EQ(rule_on(Change::name, "/dev/null", scratch), Ruling::refused);
}

TEST(WriteRule, AllBelowTheScratchFolderMayChange) {
  for (const Change change : {Change::content, Change::name})
    for (const char* path : {"/tmp/scratch/a", "/tmp/scratch/a/b", "/tmp/scratch/1..9"})
      EXPECT_EQ(rule_on(change, path, scratch), Ruling::in_scratch) << path;
}

TEST(WriteRule, TheScratchFolderItselfStays) {
  EXPECT_EQ(rule_on(Change::name, scratch, scratch), Ruling::refused);
}

TEST(WriteRule, NothingElseMayChange) {
  for (const Change change : {Change::content, Change::name}) {
    for (const char* path : {"", "/", "/tmp", "/tmp/scratch2/a", "/tmp/scratchy", "/dev/null/a"})
      EXPECT_EQ(rule_on(change, path, scratch), Ruling::refused) << path;
    EXPECT_EQ(rule_on(change, "/tmp/a", ""), Ruling::refused);
  }
}

}  // namespace
}  // namespace heddle::rt
