#include "trace/program_map.hpp"

#include <gtest/gtest.h>

#include "support/check.hpp"

namespace heddle {
namespace {

using namespace std::string_literals;

ProgramMap small_map() {
  ProgramMap map;
  map.lines = {{"a.c", 300, 2, "f", true}};
  map.sites.push_back({.kind = SiteKind::block, .block = SiteId{1}, .successors = {SiteId{1}}, .lines = {0}});
  map.functions = {{"f", "f", SiteId{1}}};
  map.facts = {
      {.kind = Fact::Kind::write, .block = SiteId{1}, .key = "@x", .uses = {"f"}, .low = -1, .high = 5}};
  return map;
}

std::string refusal_of(std::string_view bytes) {
  try {
    ProgramMap().add_module(bytes);
    return "";
  } catch (const UserError& error) {
    return error.what();
  }
}

// Built programs and saved searches hold these bytes, and the Java runner writes them.
TEST(ProgramMap, KeepsItsBytes) {
  const std::string strings = "\4\3a.c\1f\0\2@x"s;
  const std::string lines = "\1\0\254\2\2\1\1"s;
  const std::string sites = "\1\1\1\1\1\2\2\1\0\0"s;
  const std::string functions = "\1\1\1\1";
  const std::string facts = "\1\1\1\0\3\1\1"s + std::string(9, '\xff') + "\1\5\0"s;
  EXPECT_EQ(small_map().encode(), "\1" + strings + lines + sites + functions + facts);
}

TEST(ProgramMap, NumbersEachModuleOnFromTheLast) {
  const std::string module = small_map().encode();
  ProgramMap map;
  map.add_module(module);
  EXPECT_EQ(map.encode(), module);
  map.add_module(module);
  EXPECT_EQ(map.module_starts, (std::vector{SiteId{1}, SiteId{2}}));
  EXPECT_EQ(map[SiteId{2}].successors, std::vector{SiteId{2}});
  EXPECT_EQ(map.line_of(SiteId{2}), &map.lines[1]);
  EXPECT_EQ(map.facts[1].low, -1);
}

TEST(ProgramMap, RefusesDamageAndOtherFormats) {
  const std::string damaged = "the program's map is damaged; rebuild the program";
  const std::string module = small_map().encode();
  for (std::size_t size = 0; size < module.size(); size++)
    EXPECT_EQ(refusal_of(module.substr(0, size)), damaged);
  EXPECT_EQ(refusal_of(module + "x"), damaged);
  ProgramMap map = small_map();
  map.functions[0].entry = SiteId{2};
  EXPECT_EQ(refusal_of(map.encode()), damaged);
  EXPECT_EQ(refusal_of("\2"), "the program was built by another release of heddle; rebuild it");
}

}  // namespace
}  // namespace heddle
