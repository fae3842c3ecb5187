#include "comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>

#include "runner/command.hpp"
#include "runner/runner.hpp"

namespace heddle::library_test {
namespace {

// As in programs/sequence.c.
constexpr std::size_t buffer_size = 160;
constexpr std::size_t bytes_per_call = 4 * buffer_size;
constexpr std::size_t word_size = 8;

using Random = std::mt19937_64;

std::string random_string(Random& random) {
  constexpr std::string_view characters = "aabB19 .";
  std::string text(random() % 10, ' ');
  for (char& character : text) character = characters[random() % characters.size()];
  return '"' + text + '"';
}

std::string random_argument(char kind, Random& random) {
  switch (kind) {
    case 'n': return std::to_string(1 + random() % 24);
    case 'd': return fmt::format("{:.3f}", 0.125 * static_cast<double>(1 + random() % 80));
    case 't': return std::to_string(random() % 4'000'000'000);
    default: return random_string(random);
  }
}

std::string with_arguments(std::string text, Random& random) {
  for (std::size_t at = text.find('#'); at != std::string::npos; at = text.find('#'))
    text.replace(at, 2, random_argument(text[at + 1], random));
  return text;
}

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

}  // namespace

std::vector<Call> generate(std::uint64_t seed) {
  Random random(seed);
  std::vector<Call> calls;
  std::ifstream file(SUITE "/calls.txt");
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    line = with_arguments(line, random);
    const std::size_t bar = line.find("| ");
    calls.push_back({line.substr(0, bar), line.substr(bar + 2)});
  }
  std::ranges::shuffle(calls, random);
  return calls;
}

Comparison::Comparison(std::vector<Call> calls)
    : calls_(std::move(calls)), declared_(calls_.size() * bytes_per_call) {
  std::ofstream header(folder_.path() / "sequence.h");
  for (const Call& call : calls_)
    header << fmt::format("STEP(({{ {}; }}), ({}))\n", call.set_up, call.expression);
  header.close();
  build(HEDDLE_CC, "instrumented");
  build(NATIVE_CC, "native");
  run_under_heddle();
}

void Comparison::build(const std::string& compiler, const std::string& executable) const {
  const std::vector<std::string> command = {compiler,
                                            "-w",
                                            "-fno-builtin",
                                            "-I.",
                                            "-pthread",
                                            fmt::format("-DCALLS={}", calls_.size()),
                                            fmt::format("-DBUFFER_SIZE={}", buffer_size),
                                            std::string(SUITE) + "/programs/sequence.c",
                                            "-lm",
                                            "-o",
                                            executable};
  const runner::Command::Result result = runner::Command(command, folder_.path()).wait();
  if (!result.succeeded) throw std::runtime_error(result.output);
}

void Comparison::run_under_heddle() {
  const auto runner = runner::start_runner({.executable = folder_.path() / "instrumented"});
  Test test;
  test.recording = {.touches = true, .explain = true};
  const Trace& trace = runner->run(test);
  if (!trace.failures.empty()) throw std::runtime_error(std::string(trace[trace.failures.front().message]));
  lines_ = lines_of({trace.output.begin(), trace.output.end()});
  if (!trace.gaps.empty()) {
    const Gap gap = trace[trace.gaps.front()];
    throw std::runtime_error(fmt::format("gap {}: {} {}", index(gap.kind), gap.subject, gap.number));
  }
  if (lines_.size() != calls_.size()) throw std::runtime_error("the run under heddle did not reach its end");
  const auto reads_all = [this](const Touch& touch) {
    return !touch.writes && touch.range.size == declared_.size();
  };
  const auto copy = std::ranges::find_if(trace.touches, reads_all);
  if (copy == trace.touches.end()) throw std::runtime_error("the run does not show where its buffers are");
  const std::uint64_t buffers = copy->range.address;
  for (const Touch& touch : std::span(copy + 1, trace.touches.end())) {
    for (std::uint64_t address = touch.range.address; address < touch.range.end(); address++) {
      if (address - buffers >= declared_.size()) continue;
      Declared& byte = declared_[address - buffers];
      byte = std::max(byte, touch.writes ? Declared::written : Declared::read);
    }
  }
}

std::vector<std::string> Comparison::run_natively() const {
  std::ofstream marks(folder_.path() / "marks");
  for (const Declared byte : declared_) marks.put(byte == Declared::nothing ? 1 : 0);
  marks.close();
  const runner::Command::Result result =
      runner::Command({folder_.path() / "native", "marks"}, folder_.path()).wait();
  return lines_of(result.output);
}

bool Comparison::writes_only_as_declared(std::size_t call, const std::string& line) const {
  std::istringstream words(line);
  for (std::string word; words >> word;) {
    if (word.find('=') == std::string::npos) continue;
    const std::size_t size = word.ends_with('*') ? word_size : 1;
    const auto changed = std::span(declared_).subspan(call * bytes_per_call + std::stoul(word), size);
    if (std::ranges::count(changed, Declared::written) == 0) return false;
  }
  return true;
}

std::vector<std::string> Comparison::disagreements() const {
  const std::vector<std::string> native = run_natively();
  if (native.size() != calls_.size()) return {"the native run did not reach its end"};
  std::vector<std::string> found;
  for (std::size_t i = 0; i < calls_.size(); i++) {
    const std::string& call = calls_[i].expression;
    if (!writes_only_as_declared(i, native[i]))
      found.push_back(fmt::format("{} writes outside its effect: {}", call, native[i]));
    else if (native[i] != lines_[i])
      found.push_back(fmt::format("{} gives {} natively, but {} under heddle", call, native[i], lines_[i]));
  }
  return found;
}

}  // namespace heddle::library_test
