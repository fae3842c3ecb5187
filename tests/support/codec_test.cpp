#include "support/codec.hpp"

#include <gtest/gtest.h>

#include <list>
#include <map>
#include <set>

#include "support/check.hpp"

namespace heddle {
namespace {

using namespace std::string_literals;

enum class Colour : std::uint8_t { red, green };

struct Point {
  int x = 0;
  Colour colour = Colour::red;

  auto operator<=>(const Point&) const = default;
};

void transfer(auto& codec, MaybeConst<Point> auto& point) { codec(point.x, point.colour); }

struct Shape {
  std::string name;
  std::vector<Point> corners;

  static void transfer(auto& codec, auto& shape) { codec(shape.name, shape.corners); }
  bool operator==(const Shape&) const = default;
};

std::string encoded(const auto&... fields) {
  Encoder encoder;
  encoder(fields...);
  return encoder.take();
}

template <class T>
T decoded(const std::string& bytes) {
  Decoder decoder(bytes, "damaged");
  T item = decoder.read<T>();
  EXPECT_TRUE(decoder.at_end());
  return item;
}

/// Also checks that every shorter part of the bytes is refused.
template <class T>
void expect_round_trip(const T& item) {
  const std::string bytes = encoded(item);
  EXPECT_TRUE(decoded<T>(bytes) == item);
  for (std::size_t size = 0; size < bytes.size(); size++)
    EXPECT_THROW(decoded<T>(bytes.substr(0, size)), UserError);
}

// Saved searches hold these bytes.
TEST(Codec, KeepsItsBytes) {
  EXPECT_EQ(encoded(0, 127, 128U, 300L, true, Colour::green), "\x00\x7f\x80\x01\xac\x02\x01\x01"s);
  EXPECT_EQ(encoded(-1), std::string(18, '\xff') + "\x03");
  EXPECT_EQ(encoded(1.0), encoded(0x3ff0'0000'0000'0000));
  EXPECT_EQ(encoded(Shape{"xy", {{5, Colour::green}}}), "\x02xy\x01\x05\x01");
  EXPECT_EQ(encoded(std::optional<int>(), std::optional(7)), "\x00\x01\x07"s);
  EXPECT_EQ(encoded(std::vector{true, false, true, false, false, false, false, false, true}), "\x09\x05\x01");
}

TEST(Codec, CarriesNumbers) {
  expect_round_trip(INT64_MIN);
  expect_round_trip(UINT64_MAX);
  expect_round_trip(~static_cast<unsigned __int128>(0));
  expect_round_trip(-(static_cast<__int128>(1) << 100));
  expect_round_trip(-0.1);
}

TEST(Codec, CarriesContainersAndRecords) {
  expect_round_trip("a\0b"s);
  expect_round_trip(std::filesystem::path("/a/b.c"));
  expect_round_trip(std::vector<std::optional<std::string>>{"", std::nullopt, "x"});
  expect_round_trip(std::tuple(1, "two"s, std::pair(3.0, Colour::green)));
  expect_round_trip(std::variant<int, Point, std::string>(Point{1, Colour::green}));
  expect_round_trip(std::list<Shape>{{"dot", {{-1, Colour::red}}}, {}});
  expect_round_trip(std::set<Point>{{1}, {2}});
  expect_round_trip(std::map<std::string, std::vector<int>>{{"a", {1, 2}}, {"b", {}}});
  for (const std::size_t size : {0, 1, 8, 9, 200}) expect_round_trip(std::vector<bool>(size, true));
}

TEST(Codec, OverwritesWhatAFieldHeld) {
  const std::string bytes = encoded(std::set{1}, std::optional<int>(), std::vector{1});
  std::set set = {2};
  std::optional optional = 2;
  std::vector vector = {2, 3};
  Decoder decoder(bytes, "damaged");
  decoder(set, optional, vector);
  EXPECT_EQ(set, std::set{1});
  EXPECT_FALSE(optional);
  EXPECT_EQ(vector, std::vector{1});
}

TEST(Codec, RefusesDamageBeforeItAllocates) {
  EXPECT_THROW(decoded<std::vector<int>>(encoded(UINT64_MAX)), UserError);
  EXPECT_THROW(decoded<std::vector<bool>>(encoded(UINT64_MAX)), UserError);
  EXPECT_THROW(decoded<std::string>(encoded(UINT64_MAX)), UserError);
  EXPECT_THROW((decoded<std::variant<int, bool>>(encoded(2, 0))), UserError);
  EXPECT_THROW(decoded<int>(std::string(19, '\x80') + "\x01"), UserError);
}

TEST(Codec, ReportsDamageInTheCallersWords) {
  try {
    Decoder("", "start again").read<int>();
    FAIL();
  } catch (const UserError& error) {
    EXPECT_STREQ(error.what(), "start again");
  }
}

}  // namespace
}  // namespace heddle
