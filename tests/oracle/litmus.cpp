#include "litmus.hpp"

#include <array>
#include <map>
#include <sstream>
#include <string>
#include <utility>

namespace oracle {
namespace {

Statement parse_operation(const std::string& word) {
  static const std::map<char, Kind> kinds = {
      {'R', Kind::load}, {'W', Kind::store}, {'U', Kind::add}, {'F', Kind::fence}};
  static const std::map<std::string, Ordering> orders = {{"na", Ordering::plain},
                                                         {"rlx", Ordering::relaxed},
                                                         {"acq", Ordering::acquire},
                                                         {"rel", Ordering::release},
                                                         {"ar", Ordering::acq_rel}};
  constexpr std::string_view cells = "xyzw";

  Statement statement{.kind = kinds.at(word[0]), .left = {.offset = 1}};
  if (statement.kind != Kind::fence)
    statement.place = {.region = Place::Region::atomic, .cell = static_cast<Byte>(cells.find(word[1]))};
  const std::size_t dot = word.find('.');
  if (dot != std::string::npos) order_of(statement) = orders.at(word.substr(dot + 1));
  return statement;
}

}  // namespace

std::vector<Block> parse_litmus(std::string_view text) {
  std::vector<Block> threads(1);
  std::array<Byte, cell_count> stored{};
  std::istringstream words{std::string(text)};
  for (std::string word; words >> word;) {
    if (word == "|") {
      threads.emplace_back();
      continue;
    }
    Statement& statement = threads.back().emplace_back(parse_operation(word));
    if (statement.kind != Kind::store) continue;
    Byte& value = stored.at(statement.place.cell);
    value = value % (value_count - 1) + 1;
    statement.left.offset = value;
  }
  return threads;
}

void observe_reads(Block& thread) {
  Block observing;
  for (Statement& statement : thread) {
    observe_reads(statement.body);
    const Kind kind = statement.kind;
    observing.push_back(std::move(statement));
    if (kind >= Kind::load && kind <= Kind::increment && kind != Kind::store)
      observing.push_back({.kind = Kind::observe, .left = {Value::Source::register0}});
  }
  thread = std::move(observing);
}

Program in_parallel(std::vector<Block> workers) {
  Block main;
  for (const Kind kind : {Kind::spawn, Kind::join}) {
    for (std::size_t thread = 1; thread <= workers.size(); thread++)
      main.push_back({.kind = kind, .object = static_cast<Byte>(thread)});
  }
  workers.insert(workers.begin(), std::move(main));
  return {.threads = std::move(workers)};
}

}  // namespace oracle
