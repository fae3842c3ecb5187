// The same tests for doctest, Catch2 and Boost.Test. Each name starts with its verdict, and the line of each
// failure names its test.
#if defined(USE_DOCTEST)
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
#define TEST(name) TEST_CASE(#name)
#define CHECK_SAME CHECK_EQ
#define ONLY_WARN WARN
#elif defined(USE_CATCH2)
#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers.hpp>
#else
#include <catch2/catch.hpp>
#endif
#define TEST(name) TEST_CASE(#name)
#define CHECK_SAME(a, b) CHECK_FALSE(a != b)
#define ONLY_WARN CHECK_NOFAIL
#define SUBCASE SECTION
#else
#define BOOST_TEST_MODULE tests
#ifdef HEADER_ONLY
#include <boost/test/included/unit_test.hpp>
#else
#define BOOST_TEST_DYN_LINK
#include <boost/test/unit_test.hpp>
#endif
#define TEST BOOST_AUTO_TEST_CASE
#define CHECK(condition) BOOST_TEST(condition)
#define CHECK_SAME BOOST_CHECK_EQUAL
#define REQUIRE(condition) BOOST_REQUIRE(condition)
#define CHECK_THROWS_AS BOOST_CHECK_THROW
#define FAIL BOOST_FAIL
#define ONLY_WARN BOOST_WARN
#define INFO BOOST_TEST_INFO
#endif

#include <heddle.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <stdexcept>

template <class Work>
static void twice_at_once(Work work) {
  pthread_t other;
  pthread_create(&other, nullptr, [](void* each) -> void* { return (*static_cast<Work*>(each))(), nullptr; }, &work);
  work();
  pthread_join(other, nullptr);
}

static int count_carelessly() {
  std::atomic<int> count{0};
  twice_at_once([&] { count = count + 1; });
  return count;
}

static void give_up() {
  throw std::runtime_error("no room");  // bug_exception
}

TEST(verified_counter) {
  std::atomic<int> count{0};
  twice_at_once([&] { count++; });
  CHECK(count.load() == 2);
}

TEST(bug_lost_update) {
  const int count = count_carelessly();
  CHECK(count == 2);  // bug_lost_update
}

TEST(verified_checks_in_threads) {
  twice_at_once([] {
    for (int i = 0; i < 3; i++) {
      INFO("round " << i);
      CHECK(i < 3);
      CHECK_SAME(i, i);
    }
  });
}

TEST(bug_check_in_thread) {
  std::atomic<int> count{0};
  const pthread_t first = pthread_self();
  twice_at_once([&] {
    const bool is_early = count++ == 0 && pthread_self() != first;
    REQUIRE(!is_early);  // bug_check_in_thread
  });
}

TEST(bug_input) {
  int key;
  heddle_input(key);
  CHECK(key != 4711);  // bug_input
}

TEST(verified_input) {
  unsigned char key;
  heddle_input(key);
  const int doubled = key * 2;
  CHECK(doubled < 511);
  CHECK_SAME(doubled, key + key);
}

TEST(bug_exception) { give_up(); }

TEST(verified_expected_exception) { CHECK_THROWS_AS(give_up(), std::runtime_error); }

TEST(bug_missing_exception) {
  CHECK_THROWS_AS(count_carelessly(), std::runtime_error);  // bug_missing_exception
}

TEST(bug_message) {
  FAIL("out of " << 3 << " seats");  // bug_message
}

TEST(verified_warning) { ONLY_WARN(count_carelessly() == 2); }

TEST(skipped_exit) {
  if (count_carelessly() == 1) std::exit(0);
}

TEST(verified_sleep_orders) {
  std::atomic<int> count{0};
  const pthread_t first = pthread_self();
  twice_at_once([&] {
    if (pthread_self() == first) sleep(1);
    count++;
    if (pthread_self() == first) REQUIRE(count == 2);
  });
}

#if defined(USE_DOCTEST) || defined(USE_CATCH2)
TEST(bug_second_section) {
  SUBCASE("first") { CHECK(count_carelessly() >= 1); }
  SUBCASE("second") {
    CHECK(count_carelessly() == 2);  // bug_second_section
  }
}

TEST_CASE("verified, with [odd] \\ \"marks\" ~ in its name") {}

TEST(bug_exception_text) {
  CHECK_THROWS_WITH(give_up(), "no time");  // bug_exception_text
}
#endif

#if defined(USE_DOCTEST)
TEST_CASE("disabled" * doctest::skip()) { FAIL("it ran"); }

TEST_CASE("verified_may_fail" * doctest::may_fail()) { REQUIRE(count_carelessly() == 2); }

TEST_CASE("bug_should_fail" * doctest::should_fail()) {
  CHECK(count_carelessly() == 1);  // bug_should_fail
}

TEST_SUITE("verified_suite") {
  TEST(bug_lost_update) {}
}
#elif defined(USE_CATCH2)
TEST_CASE("disabled", "[.]") { FAIL("it ran"); }

TEST_CASE("verified_may_fail", "[!mayfail]") { REQUIRE(count_carelessly() == 2); }

TEST_CASE("bug_should_fail", "[!shouldfail]") {
  CHECK(count_carelessly() == 1);  // bug_should_fail
}

#ifdef SKIP
TEST(skipped_at_run_time) {
  if (count_carelessly() == 1) SKIP("lost");
}
#endif
#else
BOOST_AUTO_TEST_CASE(disabled, *boost::unit_test::disabled()) { FAIL("it ran"); }

BOOST_AUTO_TEST_CASE(verified_may_fail, *boost::unit_test::expected_failures(1)) { CHECK(count_carelessly() == 2); }

BOOST_AUTO_TEST_CASE(bug_one_failure_more, *boost::unit_test::expected_failures(1)) {
  CHECK(count_carelessly() == 3);
  CHECK(count_carelessly() == 2);  // bug_one_failure_more
}

static bool never(boost::unit_test::test_unit_id) { return false; }
BOOST_AUTO_TEST_CASE(skipped_precondition,
                     *boost::unit_test::depends_on("verified_counter") * boost::unit_test::precondition(never)) {}

BOOST_AUTO_TEST_SUITE(verified_suite, *boost::unit_test::description("a suite: with words"))
TEST(bug_lost_update) {}
BOOST_AUTO_TEST_SUITE_END()
#endif
