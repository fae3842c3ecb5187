#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "contenders.hpp"
#include "driver.hpp"
#include "solver/solver.hpp"

namespace oracle {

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
  /// Programs on which it gave a gap that it may give.
  std::uint64_t gaps = 0;
  /// Programs on which it had to meet an exact number of classes.
  std::uint64_t counted = 0;
  /// Programs on which it met fewer than all classes, since twins or arrivals at a barrier commute.
  std::uint64_t reduced = 0;
};

/// Holds strategies to the enumerators; the rules are in rules.hpp. Contenders with one equivalence must also
/// meet the same classes as each other. All of a judge's contenders have one memory model.
class Judge {
 public:
  explicit Judge(std::vector<Contender> contenders = all_contenders(Model::sc))
      : contenders_(std::move(contenders)) {}

  /// The first disagreement on each program that has one, up to `most`.
  std::vector<Disagreement> examine(std::span<const Program> programs, std::size_t most = 1);
  /// The same contender's disagreement on as small a program as can be found.
  Disagreement shrink(const Disagreement& found);

  /// How many programs were compared, and how many were too large for that.
  [[nodiscard]] std::uint64_t compared() const { return compared_; }
  [[nodiscard]] std::uint64_t skipped() const { return skipped_; }
  /// How many of the former have undefined behaviour, so that only that finding was compared.
  [[nodiscard]] std::uint64_t undefined() const { return undefined_; }
  [[nodiscard]] const std::map<std::string, Statistics>& statistics() const { return statistics_; }

 private:
  std::optional<Disagreement> examine(const Program& program, const Behaviour& truth,
                                      heddle::runner::Runner& runner);
  void count(const Program& program, const Behaviour& truth, const Contender& contender,
             const Observation& seen);

  std::vector<Contender> contenders_;
  heddle::solver::Solver solver_;
  std::uint64_t compared_ = 0;
  std::uint64_t skipped_ = 0;
  std::uint64_t undefined_ = 0;
  std::map<std::string, Statistics> statistics_;
};

}  // namespace oracle
