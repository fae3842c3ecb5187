// The judge of the models of pipes, sockets and epoll: random calls give the same results as they do
// natively.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "runner/command.hpp"
#include "runner/runner.hpp"
#include "support/files.hpp"

namespace heddle::library_test {
namespace {

/// So many fit in the output that a run keeps.
constexpr unsigned seeds_per_run = 150;
/// A busy kernel may put off the delivery on loopback, so one native run that differs proves nothing.
constexpr unsigned native_tries = 3;

class DescriptorSequences {
 public:
  explicit DescriptorSequences(unsigned first_seed) : first_seed_(first_seed) {
    build(HEDDLE_CC, "instrumented");
    build(NATIVE_CC, "native");
  }

  [[nodiscard]] std::string run_under_heddle() const {
    const auto runner = runner::start_runner({.executable = folder_.path() / "instrumented"});
    Test test;
    test.recording.explain = true;
    const Trace& trace = runner->run(test);
    EXPECT_EQ(trace.outcome, Outcome::exited);
    EXPECT_TRUE(trace.gaps.empty());
    EXPECT_EQ(trace.dropped_output_lines, 0U);
    return {trace.output.begin(), trace.output.end()};
  }

  [[nodiscard]] std::string run_natively() const {
    // A command's output comes without its last line end.
    return runner::Command({folder_.path() / "native"}, folder_.path()).wait().output + '\n';
  }

 private:
  void build(const std::string& compiler, const std::string& executable) const {
    const runner::Command::Result result =
        runner::Command({compiler, "-w", fmt::format("-DFIRST={}", first_seed_),
                         fmt::format("-DLAST={}", first_seed_ + seeds_per_run - 1),
                         std::string(SUITE) + "/programs/descriptors.c", "-o", executable},
                        folder_.path())
            .wait();
    if (!result.succeeded) throw std::runtime_error(result.output);
  }

  unsigned first_seed_;
  ScratchFolder folder_;
};

/// The text from the start of the sequence that has `position`, to a little after that.
std::string sequence_up_to(const std::string& text, std::size_t position) {
  constexpr std::size_t context = 40;
  const std::size_t start = std::min(text.rfind("seed ", position), position);
  return text.substr(start, position - start + context);
}

TEST(Descriptors, AgreeWithNativeRuns) {
  const char* given = std::getenv("HEDDLE_LIBRARY_SEQUENCES");
  const unsigned runs = given != nullptr ? std::stoul(given) : 2;
  for (unsigned run = 0; run < runs; run++) {
    const DescriptorSequences sequences(run * seeds_per_run);
    const std::string modelled = sequences.run_under_heddle();
    std::string native;
    for (unsigned tries = 0; tries < native_tries && native != modelled; tries++)
      native = sequences.run_natively();
    const std::size_t same = std::ranges::mismatch(modelled, native).in1 - modelled.begin();
    ASSERT_EQ(sequence_up_to(modelled, same), sequence_up_to(native, same));
  }
}

}  // namespace
}  // namespace heddle::library_test
