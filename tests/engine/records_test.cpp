#include "workers/records.hpp"

#include <gtest/gtest.h>

#include "support/check.hpp"
#include "support/codec.hpp"
#include "support/files.hpp"
#include "workers/resume.hpp"

namespace heddle::workers {
namespace {

CheckState sample(int format) {
  return decode_saved_check(read_file(SAMPLES "/search-" + std::to_string(format) + ".state"));
}

std::string record_of(const auto&... fields) {
  Encoder encoder;
  encoder(fields...);
  const std::string body = encoder.take();
  return "heddle record 2\n" + digest_of(body) + body;
}

TEST(Records, BothFormatsHoldTheSameSearch) {
  const CheckState old = sample(1);
  const CheckState state = sample(2);
  EXPECT_TRUE(have_same_options(old, state));
  EXPECT_EQ(old.origin.sources, state.origin.sources);
  EXPECT_EQ(old.coverage.blocks, state.coverage.blocks);

  const SearchState& old_search = old.searches.at(0);
  const SearchState& search = state.searches.at(0);
  ASSERT_EQ(search.units.size(), 1);
  EXPECT_EQ(old_search.units.size(), 1);
  EXPECT_EQ(old_search.statistics.figures, search.statistics.figures);
  EXPECT_TRUE(old_search.findings.at(0).witness.test == search.findings.at(0).witness.test);
  EXPECT_EQ(old_search.findings.at(0).finding.locations(), search.findings.at(0).finding.locations());
  EXPECT_TRUE(old_search.covering_runs.at(0).test == search.covering_runs.at(0).test);
}

TEST(Records, SentencesOfFormat1AreKept) {
  const CheckState old = sample(1);
  const SearchState& search = old.searches.at(0);
  EXPECT_EQ(old.assumptions.at(0),
            (Assumption{.kind = AssumptionKind::saved_sentence, .subject = "sequential consistency"}));
  EXPECT_EQ(search.stopped_because, (Gap{.kind = GapKind::saved_sentence,
                                         .subject = "the search stopped after 40 runs, as --max-runs says"}));
  ASSERT_EQ(search.qualifications.assumptions.size(), 1);
  EXPECT_EQ(search.qualifications.assumptions.begin()->subject, "one sequence of clock readings");
}

TEST(Records, AStateSurvivesEncoding) {
  for (const int format : {1, 2}) {
    const std::string bytes = encode(sample(format));
    EXPECT_EQ(encode(decode_saved_check(bytes)), bytes);
  }
}

TEST(Records, WeakMemoryIsKept) {
  CheckState state = sample(2);
  state.configuration.options.memory_model = MemoryModel::c11;
  state.configuration.options.symmetry = false;
  heddle::Test& test = state.searches.at(0).covering_runs.at(0).test;
  test.semantics = {.memory_model = MemoryModel::c11, .reads_from = true, .symmetry = true};
  test.prefix.at(0).missed = 2;

  const CheckState copy = decode_saved_check(encode(state));
  EXPECT_EQ(copy.configuration.options.memory_model, MemoryModel::c11);
  EXPECT_FALSE(copy.configuration.options.symmetry);
  EXPECT_TRUE(copy.searches.at(0).covering_runs.at(0).test == test);
}

TEST(Records, Format1MeansSequentialConsistency) {
  CheckState state = sample(2);
  state.configuration.options.memory_model = MemoryModel::c11;
  EXPECT_FALSE(have_same_options(sample(1), state));
}

TEST(Records, Format1StartsAgainEvenInTheSameExecutable) {
  CheckState old = sample(1);
  old.searches.at(0).covering_runs.clear();
  const CheckState fresh{.origin = old.origin, .searches = {SearchState{}}};
  const SearchState search = resumed(old, fresh, {}).searches.at(0);
  EXPECT_TRUE(search.units == SearchState{}.units);
  EXPECT_EQ(search.findings.size(), 1);
  EXPECT_EQ(search.statistics.runs(), 40);
  EXPECT_EQ(search.statistics.figure("exhaustive_executions"), 0);
}

TEST(Records, AMemberThatIsNotStoredKeepsItsDefault) {
  constexpr unsigned members = 2;
  const Job job = decode<Job>(record_of(members, /*has a unit*/ false, /*seconds*/ 1.5));
  EXPECT_EQ(job.seconds, 1.5);
  EXPECT_EQ(job.max_runs, Job{}.max_runs);
}

TEST(Records, UnknownMembersAreRefused) {
  constexpr unsigned members = 100;
  EXPECT_THROW(decode<Job>(record_of(members)), UserError);
}

}  // namespace
}  // namespace heddle::workers
