#include "commands/results.hpp"

#include <fmt/core.h>

#include "report/formats.hpp"
#include "support/check.hpp"
#include "support/files.hpp"
#include "workers/records.hpp"

namespace heddle::commands {
namespace {

namespace fs = std::filesystem;

constexpr const char* state_file = "search.state";

struct ReportFile {
  const char* name;
  std::string (*contents)(const report::Report&);
};

/// report.json is last: where it exists, all else does.
constexpr ReportFile report_files[] = {
    {"coverage.info", [](const report::Report& report) { return report::to_lcov(report.coverage); }},
    {"junit.xml", report::to_junit},
    {"report.sarif", report::to_sarif},
    {"report.html", report::to_html},
    {"report.json", report::to_json}};

std::string program_name(const std::string& hash) { return "program/" + hash.substr(hash.find(':') + 1); }

}  // namespace

Results::Results(const fs::path& path) : folder_(path) {
  for (const ReportFile& file : report_files) folder_.require_free(file.name);
  folder_.require_free(state_file);
}

fs::path Results::build(const runner::Recipe& recipe) {
  const fs::path draft = folder_.drafts_folder() / "program";
  runner::build(recipe, draft);
  executable_ = program_name(hash_of_file(draft).value());
  folder_.adopt(draft, executable_);
  return fs::absolute(folder_.path() / executable_).lexically_normal();
}

void Results::copy_program(const fs::path& folder, const findings::Origin& origin) {
  const std::string name = program_name(origin.hash);
  if (hash_of_file(folder / name) != origin.hash) return;
  const fs::path draft = folder_.drafts_folder() / "program";
  fs::copy_file(folder / name, draft);
  fs::permissions(draft, fs::perms::owner_exec, fs::perm_options::add);
  executable_ = name;
  folder_.adopt(draft, executable_);
}

void Results::start(const workers::CheckState& state, bool resumed) {
  origin_ = state.origin;
  kept_ = {executable_};
  if (resumed) {
    kept_.insert(state_file);
    for (const workers::SearchState& search : state.searches)
      for (const findings::ConfirmedFinding& each : search.findings) kept_.insert(each.finding.witness);
  }
  folder_.clear(kept_);
}

std::string Results::next_name(const std::string& stem, const std::string& suffix) {
  unsigned& number = last_numbers_[stem];
  while (true) {
    number++;
    std::string name = fmt::format("{}-{}{}", stem, number, suffix);
    if (folder_.is_free(name) && !kept_.contains(name)) return name;
  }
}

std::string Results::store(findings::Witness witness, const std::string& stem) {
  // A witness of an earlier build keeps that build's hash, so that `replay` adapts it.
  const std::string hash = witness.origin.hash.empty() ? origin_.hash : witness.origin.hash;
  witness.origin = {origin_.recipe, hash, origin_.sources};
  if (!executable_.empty()) witness.launch.executable = "../" + executable_;
  std::string name = next_name(stem, ".json");
  folder_.write(name, to_json(witness));
  return name;
}

void Results::store_finding(findings::ConfirmedFinding& confirmed) {
  confirmed.finding.witness =
      store(confirmed.witness, fmt::format("witnesses/{}", name_of(confirmed.finding.kind)));
}

std::string Results::store_test(findings::Witness witness) { return store(std::move(witness), "tests/test"); }

std::string Results::store_test_source(const std::string& suffix, const std::string& text) {
  std::string name = "tests/generated" + suffix;
  if (!folder_.is_free(name)) name = next_name("tests/generated", suffix);
  folder_.write(name, text);
  return name;
}

void Results::store_state(const workers::CheckState& state) { folder_.write(state_file, encode(state)); }

void Results::store_report(const report::Report& report) {
  for (const ReportFile& file : report_files) folder_.write(file.name, file.contents(report));
}

std::optional<workers::CheckState> load_state(const fs::path& folder) {
  const fs::path file = folder / state_file;
  if (!fs::exists(file)) return std::nullopt;
  const std::string bytes = read_file(file);
  try {
    return workers::decode_saved_check(bytes);
  } catch (const UserError& error) {
    throw UserError(fmt::format("cannot use {}: {}", file.string(), error.what()));
  }
}

}  // namespace heddle::commands
