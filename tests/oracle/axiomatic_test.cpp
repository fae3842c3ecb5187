#include "axiomatic.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "enumerator.hpp"
#include "generator.hpp"
#include "litmus.hpp"

namespace oracle {
namespace {

/// After the threads, `main` does `finally`.
Program litmus(std::string_view threads, std::string_view finally = "") {
  Program program = in_parallel(parse_litmus(threads));
  const Block last = parse_litmus(finally).front();
  program.threads[0].insert(program.threads[0].end(), last.begin(), last.end());
  for (Block& thread : program.threads) observe_reads(thread);
  return program;
}

Behaviour under_c11(const Program& program) { return enumerate_executions(program, Model::c11).value(); }

/// How many classes RC11 allows that sequential consistency does not.
std::size_t weak_classes(std::string_view threads, std::string_view finally = "") {
  const Program program = litmus(threads, finally);
  return under_c11(program).classes->all - enumerate_executions(program, Model::sc)->classes->all;
}

bool races(std::string_view threads) {
  Program program = in_parallel(parse_litmus(threads));
  // The last thread waits for the last value that its first load can have.
  Statement& first = program.threads.back().front();
  const auto writes_flag = [&](const Statement& other) {
    return other.kind != Kind::fence && other.kind != Kind::load && other.place == first.place;
  };
  for (const Block& thread : program.threads)
    first.right.offset += std::ranges::count_if(thread, writes_flag);
  first.kind = Kind::spin;
  return under_c11(program).is_undefined;
}

TEST(Axioms, CountReadsFromAndNotModificationOrder) {
  EXPECT_EQ(under_c11(litmus("Wx | Wx | Wx")).classes->all, 1U);
  EXPECT_EQ(under_c11(litmus("Wx | Wx | Wx", "Rx.na")).classes->all, 3U);
  EXPECT_EQ(under_c11(litmus("Wx | Wy | Rx Ry | Ry Rx")).classes->all, 15U);
}

TEST(Axioms, KeepEachCellCoherent) {
  EXPECT_EQ(weak_classes("Wx.rlx | Wx.rlx | Rx.rlx Rx.rlx | Rx.rlx Rx.rlx"), 0U);
  EXPECT_EQ(weak_classes("Wx.rlx Rx.rlx | Rx.rlx Wx.rlx", "Rx"), 0U);
}

TEST(Axioms, KeepUpdatesAtomic) {
  EXPECT_EQ(under_c11(litmus("Ux.rlx | Ux.rlx | Ux.rlx", "Rx")).classes->all, 6U);
  EXPECT_EQ(under_c11(litmus("Ux.rlx | Wx.rlx", "Rx")).classes->all, 2U);
}

TEST(Axioms, TakeNothingFromThinAir) { EXPECT_EQ(weak_classes("Rx.rlx Wy.rlx | Ry.rlx Wx.rlx"), 0U); }

TEST(Axioms, PassMessagesByReleaseAndAcquire) {
  EXPECT_EQ(weak_classes("Wx.rlx Wy.rel | Ry.acq Rx.rlx"), 0U);
  EXPECT_EQ(weak_classes("Wx.rlx Wy.rlx | Ry.acq Rx.rlx"), 1U);
  EXPECT_EQ(weak_classes("Wx.rlx Wy.rel | Ry.rlx Rx.rlx"), 1U);
  EXPECT_EQ(weak_classes("Wx.rlx F.rel Wy.rlx | Ry.rlx F.acq Rx.rlx"), 0U);
  EXPECT_EQ(weak_classes("Wx.rlx F.acq Wy.rlx | Ry.rlx F.rel Rx.rlx"), 1U);
  EXPECT_EQ(weak_classes("Wx.rlx | Rx.rlx Wy.rel | Ry.acq Rx.rlx"), 0U);
}

TEST(Axioms, OrderSeqCstAccesses) {
  EXPECT_EQ(weak_classes("Wx Ry | Wy Rx"), 0U);
  EXPECT_EQ(weak_classes("Wx.rel Ry | Wy Rx"), 1U);
  EXPECT_EQ(weak_classes("Wx Wy | Wy Wx", "Rx Ry"), 0U);
  EXPECT_EQ(weak_classes("Wx.rel Wy | Wy Wx", "Rx Ry"), 1U);
  EXPECT_EQ(weak_classes("Wx Wz.rel | Rz.acq Ry | Wy Rx"), 0U);
  // The two that RC11 allows and C11 did not, since POWER shows them.
  EXPECT_EQ(weak_classes("Wx | Wy | Rx.acq Ry | Ry.acq Rx"), 1U);
  EXPECT_GT(weak_classes("Wx Wy.rel | Uy Ry.rlx | Wy Rx"), 0U);
}

TEST(Axioms, OrderSeqCstFences) {
  EXPECT_EQ(weak_classes("Wx.rlx F Ry.rlx | Wy Rx"), 0U);
  EXPECT_EQ(weak_classes("Wx.rlx F.ar Ry.rlx | Wy.rlx F Rx.rlx"), 1U);
  EXPECT_EQ(weak_classes("Wx.rlx | Wy.rlx | Rx.rlx F Ry.rlx | Ry.rlx F Rx.rlx"), 0U);
  EXPECT_EQ(weak_classes("Wx.rlx | Rx.rlx F Ry.rlx | Wy.rlx F Rx.rlx"), 0U);
  EXPECT_EQ(weak_classes("Wx.rlx Wz.rel | Rz.acq F Ry.rlx | Wy.rlx F Rx.rlx"), 0U);
}

TEST(Axioms, ContinueAReleaseSequenceOnlyByUpdates) {
  EXPECT_FALSE(races("Wx.na Uy.rel | Uy.rlx | Ry.acq Rx.na"));
  EXPECT_TRUE(races("Wx.na Uy.rlx | Uy.rel | Ry.acq Rx.na"));
  EXPECT_TRUE(races("Wx.na Wy.rel Wy.rlx | Ry.acq Rx.na"));
}

TEST(Axioms, LetALoopHangOnlyOnTheLastWrite) {
  const auto hangs = [](std::string_view threads) {
    Program program = in_parallel(parse_litmus(threads));
    Statement& load = program.threads.back().front();
    load.kind = Kind::spin;
    load.right.offset = 1;
    return under_c11(program).findings.contains("hang");
  };
  EXPECT_FALSE(hangs("Wx.rlx | Rx.rlx"));
  EXPECT_TRUE(hangs("Wx.rlx | Wx.rlx | Rx.rlx"));
}

TEST(Axioms, CountClassesUpToTwins) {
  Program program = litmus("Ux | |");
  program.threads[0][1].target = 1;
  program.threads[0][2].target = 1;
  for (Statement& statement : program.threads[0]) statement.alternative = true;
  EXPECT_EQ(under_c11(program).classes->all, 6U);
  EXPECT_EQ(under_c11(program).classes->fewest, 1U);
}

TEST(Axioms, AllowOnlyInterleavingsIfAllIsSeqCst) {
  constexpr std::size_t small = 2'000;
  std::size_t compared = 0;
  for (std::uint64_t seed = 1; seed <= 300; seed++) {
    const Program program = generate(seed, (all_features & ~sections & ~mixed_sizes) | twins);
    const std::optional<Behaviour> by_axioms = enumerate_executions(program, Model::c11, small);
    if (!by_axioms || by_axioms->is_undefined) continue;
    const std::optional<Behaviour> by_interleavings = enumerate(program, {.states = small});
    if (!by_interleavings) continue;
    EXPECT_EQ(by_axioms->lines, by_interleavings->lines) << seed;
    EXPECT_EQ(by_axioms->findings, by_interleavings->findings) << seed;
    compared++;
  }
  EXPECT_GE(compared, 100U);
}

}  // namespace
}  // namespace oracle
