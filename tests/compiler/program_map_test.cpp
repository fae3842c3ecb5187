#include "trace/program_map.hpp"

#include <gtest/gtest.h>

#include "support/check.hpp"

namespace heddle {
namespace {

ProgramMap sample() {
  ProgramMap map;
  map.lines = {{"/usr/include/a.h", 300, 2, "inlined", false}, {"/a.c", 7, 1, "main", true}};
  map.sites.push_back(
      {.kind = SiteKind::block, .block = SiteId{1}, .successors = {SiteId{1}}, .statements = {1}});
  map.sites.push_back(
      {.kind = SiteKind::call, .block = SiteId{1}, .name = "f", .result_name = "x", .lines = {0, 1}});
  map.functions.push_back({"main", "main", SiteId{1}});
  return map;
}

TEST(ProgramMap, DecodesWhatItEncodes) {
  ProgramMap map;
  map.add_module(sample().encode());
  EXPECT_EQ(map.sites, sample().sites);
  EXPECT_EQ(map.lines, sample().lines);
  EXPECT_EQ(map.functions, sample().functions);
}

TEST(ProgramMap, NumbersASecondModuleOnFromTheFirst) {
  ProgramMap map = sample();
  map.add_module(sample().encode());
  EXPECT_EQ(map[SiteId{4}].block, SiteId{3});
  EXPECT_EQ(map.functions.back().entry, SiteId{3});
  EXPECT_EQ(map.line_of(SiteId{4}), &map.lines[3]);
}

TEST(ProgramMap, RejectsEveryCutOffModule) {
  const std::string encoded = sample().encode();
  for (std::size_t size = 0; size < encoded.size(); size++) {
    EXPECT_THROW(ProgramMap().add_module(encoded.substr(0, size)), UserError) << size;
  }
}

TEST(ProgramMap, RejectsASiteThatIsNotThere) {
  ProgramMap broken = sample();
  broken.functions.front().entry = SiteId{3};
  EXPECT_THROW(ProgramMap().add_module(broken.encode()), UserError);
}

}  // namespace
}  // namespace heddle
