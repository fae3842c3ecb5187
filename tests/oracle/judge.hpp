#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "driver.hpp"
#include "solver/solver.hpp"

namespace oracle {

/// A strategy that can say `verified`, with its options.
struct Contender {
  std::string name;
  MakeStrategy make;
  heddle::search::SearchOptions options;
  /// The strategy promises one execution for each class.
  bool is_optimal = false;
  /// The contender is tried on one program in this many.
  unsigned rarity = 1;
  /// The strategy has runs in which a thread spins and goes on, so its classes are not those of the others.
  bool samples = false;
};

/// Each complete strategy of the table, and their orders and bounds.
std::vector<Contender> all_contenders();

struct Disagreement {
  Program program;
  std::string contender;
  std::string what;

  /// A C file that says what went wrong, and that `read_program` takes.
  [[nodiscard]] std::string to_file() const;
};

std::optional<Program> read_program(const std::filesystem::path& file);

struct Statistics {
  std::uint64_t programs = 0;
  std::uint64_t runs = 0;
  std::uint64_t classes = 0;
};

/// Holds strategies to the enumerator. On each program, a contender must end with no gap, print exactly
/// the enumerator's lines, and make the same kinds of finding. Contenders must also meet the same classes as
/// each other, and an optimal one must meet none twice. Under a bound on preemptions, it must meet all that
/// the enumerator does within the bound, and give a gap unless it has met everything.
///
/// On a program that calls a binary library, a contender may give a gap and miss things, but never make one
/// up. If the initialisation of a mutex races, it must find a data race, and the rest is undefined.
class Judge {
 public:
  explicit Judge(std::vector<Contender> contenders = all_contenders()) : contenders_(std::move(contenders)) {}

  /// The first disagreement on each program that has one, up to `most`.
  std::vector<Disagreement> examine(std::span<const Program> programs, std::size_t most = 1);
  /// The same contender's disagreement on as small a program as can be found.
  Disagreement shrink(const Disagreement& found);

  /// How many programs were compared, and how many were too large for that.
  [[nodiscard]] std::uint64_t compared() const { return compared_; }
  [[nodiscard]] std::uint64_t skipped() const { return skipped_; }
  [[nodiscard]] const std::map<std::string, Statistics>& statistics() const { return statistics_; }

 private:
  std::optional<Disagreement> examine(const Program& program, const Behaviour& truth,
                                      heddle::runner::Runner& runner);

  std::vector<Contender> contenders_;
  heddle::solver::Solver solver_;
  std::uint64_t compared_ = 0;
  std::uint64_t skipped_ = 0;
  std::map<std::string, Statistics> statistics_;
};

}  // namespace oracle
