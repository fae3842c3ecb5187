// heddle-fuzz: holds the complete strategies to the oracle for as long as asked.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <chrono>
#include <fstream>

#include "generator.hpp"
#include "judge.hpp"

namespace {

using namespace oracle;

constexpr std::size_t batch_size = 60;
constexpr double unlimited_seconds = 1e9;

struct Options {
  std::uint64_t seed = 1;
  std::uint64_t programs = UINT64_MAX;
  double seconds = 60;
  std::size_t failures = 1;
  std::uint32_t features = everything;
  std::uint32_t required = 0;
  std::filesystem::path out = "oracle-failures";
  std::vector<std::string> models = {"sc", "c11"};
  std::vector<std::string> only;
  std::vector<std::filesystem::path> files;
};

void save(const Disagreement& found, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  const auto file = folder / fmt::format("{:08x}.c", heddle::solver::hash_of(encode(found.program)) >> 32);
  std::ofstream(file) << found.to_file();
  fmt::print("{}: {} {}\n", file.string(), found.contender, found.what);
  std::fflush(stdout);
}

std::size_t fuzz(Judge& judge, Model model, const Options& options) {
  const std::chrono::duration<double> share(options.seconds / options.models.size());
  const auto deadline = std::chrono::steady_clock::now() + share;
  std::uint64_t seed = options.seed;
  std::size_t failures = 0;
  while (judge.compared() < options.programs && failures < options.failures &&
         std::chrono::steady_clock::now() < deadline) {
    std::vector<Program> programs;
    while (programs.size() < batch_size)
      programs.push_back(generate(seed + programs.size(), options.features, options.required, model));
    for (const Disagreement& found : judge.examine(programs, options.failures - failures)) {
      fmt::print("from seed {}, ", seed);
      save(judge.shrink(found), options.out);
      failures++;
    }
    seed += batch_size;
  }
  fmt::print("seeds {} to {}: ", options.seed, seed - 1);
  return failures;
}

std::size_t check_files(Judge& judge, const Options& options) {
  std::size_t failures = 0;
  for (const auto& file : options.files) {
    const std::optional<Program> program = read_program(file);
    if (!program) throw std::runtime_error(file.string() + " holds no program of the oracle's");
    for (const Disagreement& found : judge.examine({&*program, 1})) {
      fmt::print("{}: {} {}\n", file.string(), found.contender, found.what);
      failures++;
    }
  }
  return failures;
}

std::vector<Contender> chosen_contenders(Model model, const Options& options) {
  std::vector<Contender> contenders;
  for (Contender contender : all_contenders(model)) {
    const bool is_named = std::ranges::count(options.only, contender.name) > 0;
    if (is_named || !options.files.empty()) contender.rarity = 1;
    if (is_named || options.only.empty()) contenders.push_back(contender);
  }
  return contenders;
}

void print_summary(const Judge& judge, std::size_t failures) {
  fmt::print("{} programs agree ({} of them are undefined), {} disagree, {} were too large\n",
             judge.compared(), judge.undefined(), failures, judge.skipped());
  constexpr std::string_view row = "  {:44} {:>8} {:>10} {:>10} {:>8} {:>8} {:>8}\n";
  fmt::print(row, "", "programs", "runs", "classes", "gaps", "counted", "reduced");
  for (const auto& [name, figures] : judge.statistics())
    fmt::print(row, name, figures.programs, figures.runs, figures.classes, figures.gaps, figures.counted,
               figures.reduced);
  std::fflush(stdout);
}

int run(const Options& options) {
  bool has_contenders = false;
  bool has_failures = false;
  for (const std::string& name : options.models) {
    const Model model = name == "c11" ? Model::c11 : Model::sc;
    const std::vector<Contender> contenders = chosen_contenders(model, options);
    if (contenders.empty()) continue;
    has_contenders = true;
    fmt::print("Under {}\n", name);
    Judge judge(contenders);
    const std::size_t failures =
        options.files.empty() ? fuzz(judge, model, options) : check_files(judge, options);
    print_summary(judge, failures);
    has_failures |= failures > 0;
  }
  if (!has_contenders) throw std::runtime_error("--only names no contender");
  return has_failures ? 1 : 0;
}

}  // namespace

int main(int count, char** arguments) try {
  Options options;
  CLI::App app("Compares heddle's complete strategies with brute-force enumerators on random programs.");
  app.option_defaults()->always_capture_default();
  const auto* time =
      app.add_option("--time", options.seconds, "Seconds to go on for, which the models share");
  const auto* programs = app.add_option("--programs", options.programs,
                                        "Compare at least this many under each model, however long it takes");
  app.add_option("--model", options.models, "The memory models to try")
      ->check(CLI::IsMember({"sc", "c11"}))
      ->allow_extra_args(false);
  app.add_option("--seed", options.seed, "Of the first program");
  app.add_option("--failures", options.failures, "Stop after this many disagreements");
  app.add_option("--features", options.features, "A mask of those in generator.hpp");
  app.add_option("--require", options.required, "A mask of the features that every program draws");
  app.add_option("--only", options.only, "Contenders to try, as the summary names them")
      ->allow_extra_args(false);
  app.add_option("--out", options.out, "Where shrunk programs go");
  app.add_option("files", options.files, "Check these saved programs instead");
  CLI11_PARSE(app, count, arguments);
  if (*programs && !*time) options.seconds = unlimited_seconds;
  return run(options);
} catch (const std::exception& error) {
  std::fprintf(stderr, "heddle-fuzz: %s\n", error.what());
  return 2;
}
