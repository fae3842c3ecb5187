#include "commands/results.hpp"

#include <fmt/core.h>

#include <fstream>

#include "commands/openmp_variables.hpp"
#include "report/formats.hpp"
#include "report/text.hpp"
#include "support/check.hpp"
#include "support/files.hpp"
#include "workers/records.hpp"

namespace heddle::commands {
namespace {

namespace fs = std::filesystem;

constexpr const char* state_file = "search.state";
constexpr std::size_t mebibyte = 1 << 20;
constexpr std::size_t max_state_bytes = 1024 * mebibyte;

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

template <class Item>
void drop_second_half(std::vector<Item>& items) {
  items.resize(items.size() / 2);
}

/// Reads no more than the start of the file.
bool is_saved_search(const fs::path& file) {
  std::string start(workers::record_signature.size(), '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start == workers::record_signature;
}

}  // namespace

Results::Results(const fs::path& path) : folder_(path) {
  for (const ReportFile& file : report_files) folder_.require_free(file.name);
  folder_.require_free(state_file);
}

fs::path Results::build(const runner::Recipe& recipe) {
  const fs::path draft = folder_.drafts_folder() / "program";
  runner::build(recipe, draft);
  keep_executable(draft);
  return fs::absolute(folder_.path() / executable_).lexically_normal();
}

fs::path Results::draft_copy_of(const fs::path& file) const {
  fs::path draft = folder_.drafts_folder() / "copy";
  fs::copy_file(file, draft);
  fs::permissions(draft, fs::perms::owner_all, fs::perm_options::add);
  return draft;
}

void Results::keep_executable(const fs::path& draft) {
  const std::string hash = hash_of_file(draft).value();
  executable_ = folder_.usable_subfolder(program_folder_name) + "/" + kept_name(hash);
  folder_.adopt(draft, executable_, hash);
  kept_.insert(executable_);
}

void Results::keep_libraries(const Libraries& libraries) {
  for (const auto& [library_name, library] : libraries) {
    // The list of written files could not hold such a name.
    if (library_name.find_first_of("\t\n") != std::string::npos) continue;
    const std::string name = libraries_folder_of(executable_) / library_name;
    kept_.insert(name);
    const fs::path draft = draft_copy_of(library);
    folder_.adopt(draft, name, hash_of_file(draft).value());
  }
}

void Results::keep_program(const fs::path& executable) {
  environment_ = openmp_variables();
  if (executable_.empty()) keep_executable(draft_copy_of(executable));
  keep_libraries(own_libraries(executable));
}

void Results::copy_program(const fs::path& folder, const findings::Origin& origin) {
  const std::optional<fs::path> executable = find_kept_program(folder, origin.hash);
  if (!executable) return;
  keep_executable(draft_copy_of(*executable));
  keep_libraries(kept_libraries(*executable));
}

void Results::start(const workers::CheckState& state, bool resumed) {
  origin_ = state.origin;
  for (const auto& [source, hash] : origin_.sources) protect(origin_.recipe.directory / source);
  if (resumed) {
    kept_.insert(state_file);
    for (const workers::SearchState& search : state.searches)
      for (const findings::ConfirmedFinding& each : search.findings) kept_.insert(each.finding.witness);
  }
  folder_.clear(kept_);
  // If the check is killed, nobody must take these for its results.
  for (const ReportFile& file : report_files) folder_.set_aside(file.name);
  if (!resumed) folder_.set_aside(state_file);
}

std::string Results::next_name(const std::string& stem, const std::string& suffix) {
  unsigned& number = last_numbers_[stem];
  while (true) {
    number++;
    std::string name = fmt::format("{}-{}{}", stem, number, suffix);
    if (!folder_.has(name) && !kept_.contains(name)) return name;
  }
}

std::string Results::text_within_limit(findings::Witness witness, const std::string& name) {
  std::string text = to_json(witness);
  if (text.size() <= findings::max_witness_bytes) return text;
  const std::string excess = fmt::format("{} would be larger than the limit of {} MiB", name,
                                         findings::max_witness_bytes / mebibyte);
  notes_.push_back(excess + ", so it holds only the start of its run, and may not repeat the rest");
  Test& test = witness.test;
  while (text.size() > findings::max_witness_bytes) {
    if (test.prefix.empty() && test.inputs.empty()) throw UserError(excess);
    drop_second_half(test.prefix);
    drop_second_half(test.inputs);
    text = to_json(witness);
  }
  return text;
}

std::string Results::store(findings::Witness witness, const std::string& stem) {
  // A witness of an earlier build keeps that build's hash, so that `replay` adapts it.
  const std::string hash = witness.origin.hash.empty() ? origin_.hash : witness.origin.hash;
  witness.origin = {origin_.recipe, hash, origin_.sources};
  witness.environment = environment_;
  // The witness of a prebuilt executable names the user's file, so that `replay` shows whether a fix works.
  const bool is_prebuilt = origin_.recipe.files.empty();
  if (!is_prebuilt && !executable_.empty()) witness.launch.executable = "../" + executable_;
  std::string name = next_name(stem, ".json");
  folder_.write(name, text_within_limit(std::move(witness), name));
  return name;
}

void Results::store_finding(findings::ConfirmedFinding& confirmed) {
  const std::string stem =
      fmt::format("{}/{}", folder_.usable_subfolder("witnesses"), name_of(confirmed.finding.kind));
  confirmed.witness.is_known = confirmed.finding.is_known;
  confirmed.finding.witness = store(confirmed.witness, stem);
}

std::string Results::store_test(findings::Witness witness) {
  return store(std::move(witness), folder_.usable_subfolder("tests") + "/test");
}

void Results::store_unconfirmed(workers::SearchState& search) {
  for (auto& [signature, attempts] : search.attempts) {
    if (!attempts.run || search.has_found(signature)) continue;
    findings::Witness witness = search.witness_of(*attempts.run);
    witness.finding = signature;
    witness.message = "a run met this failure, and it was not confirmed";
    const std::string stem =
        fmt::format("{}/unconfirmed-{}", folder_.usable_subfolder("witnesses"), name_of(signature.kind));
    attempts.witness = (folder_.path() / store(std::move(witness), stem)).string();
  }
}

std::string Results::store_test_source(const std::string& suffix, const std::string& text) {
  const std::string stem = folder_.usable_subfolder("tests") + "/generated";
  std::string name = stem + suffix;
  if (folder_.has(name)) name = next_name(stem, suffix);
  // The file starts with the command that compiles it.
  const std::string usual_word = fmt::format(" generated{} ", suffix);
  const std::string word = fmt::format(" {} ", fs::path(name).filename().string());
  folder_.write(name, report::replaced(text, usual_word, word));
  return name;
}

void Results::store_state(const workers::CheckState& state) {
  const std::string bytes = encode(state);
  const std::string note = fmt::format(
      "the search has outgrown the limit of {} MiB for {}, so --resume and merge know only its earlier part",
      max_state_bytes / mebibyte, state_file);
  std::erase(notes_, note);
  if (bytes.size() > max_state_bytes) {
    notes_.push_back(note);
  } else {
    folder_.write(state_file, bytes);
  }
}

void Results::store_report(report::Report& report) {
  report.output_folder = folder_.path().string();
  workers::add_distinct(report.notes, notes_);
  if (!folder_.set_aside_folder().empty())
    report.notes.push_back(
        fmt::format("earlier results that this check reads, or that may have been edited, were moved to {}",
                    (folder_.path() / folder_.set_aside_folder()).string()));
  for (const ReportFile& file : report_files) folder_.write(file.name, file.contents(report));
}

std::optional<workers::CheckState> load_state(const fs::path& folder) {
  const fs::path file = folder / state_file;
  if (!fs::exists(file)) return std::nullopt;
  require_file(file);
  if (fs::file_size(file) <= max_state_bytes && !is_saved_search(file))
    throw UserError(fmt::format("cannot use {}: it is damaged, or is no saved search", file.string()));
  const std::string bytes = read_file(file, max_state_bytes);
  try {
    return workers::decode_saved_check(bytes);
  } catch (const UserError& error) {
    throw UserError(fmt::format("cannot use {}: {}", file.string(), error.what()));
  }
}

}  // namespace heddle::commands
