#include "engine/results.hpp"

#include <fmt/core.h>

#include "engine/files.hpp"
#include "report/formats.hpp"

namespace heddle {
namespace {

namespace fs = std::filesystem;

struct ReportFile {
  const char* name;
  std::string (*contents)(const Report&);
};

/// report.json is last: where it exists, all else does.
constexpr ReportFile report_files[] = {
    {"coverage.info", [](const Report& report) { return to_lcov(report.coverage); }},
    {"junit.xml", to_junit},
    {"report.sarif", to_sarif},
    {"report.json", to_json}};

}  // namespace

Results::Results(const fs::path& path) : folder_(path) {
  for (const ReportFile& file : report_files) folder_.require_free(file.name);
}

fs::path Results::build(const Recipe& recipe) {
  const fs::path draft = folder_.workshop() / "program";
  heddle::build(recipe, draft);
  const std::string hash = hash_of_file(draft).value();
  executable_ = "program/" + hash.substr(hash.find(':') + 1);
  folder_.adopt(draft, executable_);
  return fs::absolute(folder_.path() / executable_).lexically_normal();
}

void Results::start(Origin origin) {
  origin_ = std::move(origin);
  folder_.clear(executable_);
}

std::string Results::store(Witness witness, const std::string& stem) {
  witness.origin = origin_;
  if (!executable_.empty()) witness.launch.executable = "../" + executable_;
  std::string name;
  do name = fmt::format("{}-{}.json", stem, ++stored_[stem]);
  while (!folder_.is_free(name));
  folder_.write(name, to_json(witness));
  return name;
}

std::string Results::store_finding(Witness witness) {
  const std::string stem = fmt::format("witnesses/{}", name_of(witness.finding->kind));
  return store(std::move(witness), stem);
}

std::string Results::store_test(Witness witness) { return store(std::move(witness), "tests/test"); }

void Results::finish(const Report& report) {
  for (const ReportFile& file : report_files) folder_.write(file.name, file.contents(report));
}

}  // namespace heddle
