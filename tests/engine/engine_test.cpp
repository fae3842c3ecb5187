#include <gtest/gtest.h>

#include "findings/rerun.hpp"
#include "findings/witness.hpp"
#include "project/verification_task.hpp"
#include "report/text.hpp"
#include "trace/watch_set.hpp"

namespace heddle {
namespace {

using namespace findings;
using namespace project;
using namespace report;
using runner::InputStream;

TEST(WatchSet, StaysSortedAndDisjoint) {
  WatchSet watched{.memory = {{10, 4}, {30, 4}}};
  EXPECT_FALSE(watched.add(std::vector<Range>{{11, 2}, {20, 0}}));
  EXPECT_TRUE(watched.add(std::vector<Range>{{28, 3}, {14, 2}, {1, 1}}));
  EXPECT_EQ(watched.memory, (std::vector<Range>{{1, 1}, {10, 6}, {28, 6}}));
}

TEST(Witness, KeepsEverything) {
  Witness witness{
      .origin = {{"/d\xe9j\xe0", {"a b.c"}, {"-DX=\"\n\""}, "f", {"p=3"}}, "hash", {{"a b.c", "other"}}},
      .launch = {.executable = "../program/p",
                 .arguments = {"", "\xff"},
                 .streams = {{InputStream::Kind::file, 7, "in.txt"}},
                 .threads = {{}, {ThreadId::main, 0}, {ThreadId{1}, 4}},
                 .allow_side_effects = true,
                 .abort_discards = true,
                 .max_input_objects = 3},
      .finding = Signature{FindingKind::data_race, {"a b.c:1", "a b.c:2"}},
      .message = "a race",
      .test_name = "Suite.Name"};
  heddle::Test& test = witness.test;
  test.semantics.spinning = Spinning::stops;
  test.lenient = true;
  test.semantics.keep_going = true;
  test.semantics.spurious = 2;
  test.limits.max_steps = 9;
  test.semantics.kinds.add(FindingKind::signed_overflow);
  test.inputs = {{{5, ThreadId{2}, 128}, ~Bits{0}}};
  test.watched.memory = {{0x5555'5555'0000, 4}};
  test.prefix = {{ThreadId{1}, 2, SiteId{3}}};
  test.targets = {{0, SiteId{8}, 12}};
  EXPECT_TRUE(parse_witness(to_json(witness)) == witness);
  EXPECT_NE(to_json(witness).find(R"("format": 1)"), std::string::npos);

  test.watched.memory.push_back({2 * memory_end, 4});
  EXPECT_EQ(parse_witness(to_json(witness)).test.watched.memory.size(), 1);

  test.semantics.memory_model = MemoryModel::c11;
  test.semantics.reads_from = true;
  test.semantics.symmetry = true;
  test.prefix.push_back({.thread = ThreadId{2}, .missed = 3});
  EXPECT_TRUE(parse_witness(to_json(witness)) == witness);
  EXPECT_NE(to_json(witness).find(R"("format": 2)"), std::string::npos);
}

TEST(Witness, DropsItsLayoutAndSitesToKeepWithinTheLimit) {
  constexpr std::size_t moves = 1000;
  constexpr std::size_t room_for_each_move = 12;
  Witness witness{.launch = {.threads = {{}}}};
  witness.message.assign(max_witness_bytes - moves * room_for_each_move, 'a');
  witness.finding = Signature{FindingKind::assertion, {}};
  witness.test.prefix.assign(moves, {ThreadId::main, 1, SiteId{1234}});
  const std::string text = to_json(witness);
  EXPECT_LE(text.size(), max_witness_bytes);
  EXPECT_EQ(parse_witness(text).test.prefix, std::vector<Move>(moves, {ThreadId::main, 1}));
}

TEST(Rerun, RenamesThreadsByTheirCreators) {
  const ThreadName first{ThreadId::main, 0};
  const ThreadName second{ThreadId::main, 1};
  std::vector<ThreadName> table = {{}, second};
  heddle::Test test;
  test.prefix = {{ThreadId{1}}, {ThreadId{2}}, {ThreadId{3}}};
  rename_threads(test, {{}, first, {ThreadId{1}, 0}, second}, table);
  EXPECT_EQ(test.prefix, (std::vector<Move>{{ThreadId{2}}, {ThreadId{3}}, {ThreadId{1}}}));
  EXPECT_EQ(table, (std::vector<ThreadName>{{}, second, first, {ThreadId{2}, 0}}));
}

TEST(Task, KeepsA64BitPreprocessedFile) {
  const VerificationTask task = read_task(SAMPLES "/task.yml", "");
  EXPECT_EQ(task.files, (std::vector<std::string>{SAMPLES "/first.i", SAMPLES "/second.c"}));
  EXPECT_TRUE(task.kinds.has(FindingKind::use_after_free));
  EXPECT_FALSE(task.kinds.has(FindingKind::assertion));
}

TEST(Text, AnyBytesBecomePrintable) {
  EXPECT_EQ(printable("d\xc3\xa9j\xe0\t\n"), "déjà\t\n");
  EXPECT_EQ(printable("\033[0m\xc2\x9b"), "\\x1b[0mÂ\\x9b");
  EXPECT_EQ(printable("\xed\xa0\x80"), "í\u00a0\\x80");
  EXPECT_EQ(c_literal(std::string("\0"
                                  "1\0\"\xff",
                                  5)),
            R"("\0001\0\"\377")");
  EXPECT_EQ(shell_word("it's"), R"('it'\''s')");
  EXPECT_EQ(counted(1234567, "branch"), "1,234,567 branches");
}

}  // namespace
}  // namespace heddle
