// The judge of the library table: a generated sequence of calls runs under heddle, and then natively with
// every byte inverted that heddle took no call to access. A row that leaves out an access changes the output.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace heddle::library_test {

struct Call {
  std::string set_up;
  std::string expression;
};

/// Every call of calls.txt once, in an order and with arguments that the seed decides.
std::vector<Call> generate(std::uint64_t seed);

/// What heddle takes the calls to do with one byte of their buffers.
enum class Declared : std::uint8_t { nothing, read, written };

class Comparison {
 public:
  /// Builds the program both ways, and runs it under heddle.
  explicit Comparison(std::vector<Call> calls);

  /// By the byte's position among the buffers of all calls.
  std::vector<Declared>& declared() { return declared_; }

  /// Runs the program natively. Gives a sentence for each call that behaves otherwise than declared.
  [[nodiscard]] std::vector<std::string> disagreements() const;

 private:
  void build(const std::string& compiler, const std::string& executable) const;
  void run_under_heddle();
  [[nodiscard]] std::vector<std::string> run_natively() const;
  [[nodiscard]] bool writes_only_as_declared(std::size_t call, const std::string& line) const;

  std::vector<Call> calls_;
  ScratchFolder folder_;
  std::vector<Declared> declared_;
  /// The output under heddle, a line for each call.
  std::vector<std::string> lines_;
};

}  // namespace heddle::library_test
