// One GoogleTest test for each way in which a test can pass, fail, or give no result. A suite's name says
// which.
#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>
#include <gtest/gtest.h>
#include <heddle.h>

#include <cstdlib>
#include <thread>

using testing::InSequence;
using testing::StrictMock;

namespace {

struct MockServer {
  MOCK_METHOD(void, send, (int));
};

void fail_fatally() { FAIL() << "on purpose"; }

}  // namespace

TEST(Verified, Plain) { SUCCEED(); }

TEST(Verified, WithInputAndThread) {
  const int number = heddle_range(0, 9);
  std::thread other([&] { EXPECT_LT(number, 10); });
  EXPECT_GE(number, 0);
  other.join();
}

TEST(Verified, ExpectedFatalFailure) { EXPECT_FATAL_FAILURE(fail_fatally(), "on purpose"); }

TEST(Verified, SatisfiedMock) {
  MockServer server;
  EXPECT_CALL(server, send(1));
  server.send(1);
}

TEST(Bug, Expectation) { EXPECT_NE(heddle_range(0, 9), 7); }

TEST(Bug, ExpectedFailureIsMissing) { EXPECT_NONFATAL_FAILURE(SUCCEED(), ""); }

TEST(Bug, FailureAfterAnExpectedOne) {
  EXPECT_FATAL_FAILURE(fail_fatally(), "on purpose");
  ADD_FAILURE() << "the second";
}

TEST(Bug, MockNeverCalled) {
  MockServer server;
  EXPECT_CALL(server, send(1));
}

TEST(Bug, MockGetsAnotherArgument) {
  MockServer server;
  EXPECT_CALL(server, send(1)).Times(testing::AnyNumber());
  server.send(2);
}

TEST(Bug, MockCalledOutOfOrder) {
  MockServer server;
  const InSequence order;
  EXPECT_CALL(server, send(1));
  EXPECT_CALL(server, send(2));
  server.send(2);
  server.send(1);
}

TEST(Bug, StrictMockIsCalled) { StrictMock<MockServer>().send(1); }

TEST(Bug, MockIsLeaked) { EXPECT_CALL(*new MockServer, send(1)); }

TEST(Skipped, Always) { GTEST_SKIP(); }

TEST(Skipped, ForOneInput) {
  if (heddle_range(0, 9) == 7) GTEST_SKIP();
}

TEST(Skipped, ByExit) {
  if (heddle_range(0, 9) == 7) std::exit(0);
}

TEST(Inconclusive, Death) { EXPECT_DEATH(std::abort(), ""); }

TEST(Bug, AfterADeathTest) {
  EXPECT_DEATH(std::abort(), "");
  FAIL();
}

TEST(Bug, DISABLED_Broken) { FAIL(); }

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  // A test program that lists its tests and runs none.
  if (std::getenv("RUN_NO_TEST") != nullptr && !GTEST_FLAG_GET(list_tests)) return 0;
  return RUN_ALL_TESTS();
}
