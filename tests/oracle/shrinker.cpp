#include "shrinker.hpp"

#include <algorithm>
#include <utility>

namespace oracle {
namespace {

/// Lists the programs that are one edit smaller, the boldest edits first.
class Neighbours {
 public:
  explicit Neighbours(Program program) : program_(std::move(program)) {
    for (std::size_t thread = 1; thread < program_.threads.size(); thread++) drop_thread(thread);
    for (Block& thread : program_.threads) cut(thread);
    for (Block& thread : program_.threads)
      for_each_statement(thread, [&](Statement& part) { simplify(part); });
    if (program_.inputs > 0) attempt(program_.inputs, static_cast<std::uint8_t>(program_.inputs - 1));
    attempt(program_.spurious, {});
  }

  std::vector<Program> take() { return std::move(found_); }

 private:
  /// Leaves `part` as it was, and its own parts where they were.
  template <class Part>
  void attempt(Part& part, Part replacement) {
    if (part == replacement) return;
    std::swap(part, replacement);
    if (is_valid(program_)) found_.push_back(program_);
    std::swap(part, replacement);
  }

  void drop_thread(std::size_t dropped) {
    std::vector<Block> rest = program_.threads;
    rest.erase(rest.begin() + dropped);
    for (Block& thread : rest) {
      std::erase_if(thread, [&](const Statement& statement) {
        return names_thread(statement) && statement.object == dropped;
      });
      for (Statement& statement : thread) {
        if (!names_thread(statement)) continue;
        if (statement.target == dropped) return;
        if (statement.target > dropped) statement.target--;
        if (statement.object > dropped) statement.object--;
      }
    }
    attempt(program_.threads, rest);
  }

  void cut(Block& block) {
    for (std::size_t at = 0; at < block.size(); at++) {
      const auto replace_by = [&](const Block& replacement) {
        Block shorter = block;
        shorter.insert(shorter.erase(shorter.begin() + at), replacement.begin(), replacement.end());
        attempt(block, std::move(shorter));
      };
      replace_by({});
      for (Block* side : {&block[at].body, &block[at].otherwise}) {
        if (!side->empty()) replace_by(*side);
        cut(*side);
      }
    }
  }

  void simplify(Statement& statement) {
    if (statement.otherwise.empty() && statement.patience != Patience::blocking)
      attempt(statement.patience, Patience::blocking);
    attempt(statement.alternative, false);
    attempt(statement.orders, {});
    attempt(statement.in_library, false);
    attempt(statement.place.form, Place::Form::fixed);
    attempt(statement.place.region, Place::Region::atomic);
    attempt(statement.left.source, Value::Source::zero);
    attempt(statement.right.source, Value::Source::zero);
  }

  Program program_;
  std::vector<Program> found_;
};

}  // namespace

Program shrink(Program program, const FirstFailing& first_failing) {
  constexpr std::size_t at_once = 8;
  std::vector<Program> smaller = Neighbours(program).take();
  // Edits that did not help are tried again only after all the others.
  std::size_t next = 0;
  for (std::size_t tried = 0; tried < smaller.size();) {
    next = next < smaller.size() ? next : 0;
    const std::size_t count = std::min(at_once, smaller.size() - next);
    const std::optional<std::size_t> failing = first_failing(std::span(smaller).subspan(next, count));
    next += failing.value_or(count);
    tried = failing ? 0 : tried + count;
    if (!failing) continue;
    program = std::move(smaller[next]);
    smaller = Neighbours(program).take();
  }
  return program;
}

}  // namespace oracle
