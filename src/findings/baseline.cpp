#include "findings/baseline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "report/java_races.hpp"
#include "report/text.hpp"
#include "support/check.hpp"
#include "support/files.hpp"
#include "support/json_limits.hpp"

namespace heddle::findings {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::size_t max_report_bytes = 64 << 20;
constexpr JsonLimits report_limits{.nesting = 16, .members = 1024};

/// Template arguments are left out, since a lambda among them is named by its line.
std::string plain_function(std::string_view name) {
  std::string plain;
  int depth = 0;
  for (const char character : name) {
    const bool is_operator = plain.ends_with("operator") || plain.ends_with("operator<");
    if (character == '<' && (depth > 0 || !is_operator)) depth++;
    if (depth == 0) plain += character;
    if (character == '>' && depth > 0) depth--;
  }
  return plain;
}

std::string without_blanks(std::string_view code) {
  std::string text(code);
  std::erase_if(text, [](unsigned char character) { return std::isspace(character) != 0; });
  return text;
}

/// The file's name, with as many of its folders as tell it from the program's other files.
std::string distinct_name(const ProgramMap& program, const std::string& file) {
  std::size_t shared = 0;
  for (const SourceLine& other : program.lines) {
    if (!other.in_user_code || other.file == file) continue;
    const auto difference = std::mismatch(file.rbegin(), file.rend(), other.file.rbegin(), other.file.rend());
    shared = std::max<std::size_t>(shared, difference.first - file.rbegin());
  }
  if (shared >= file.size()) return file;
  return file.substr(file.rfind('/', file.size() - shared - 1) + 1);
}

std::string lasting_name(const ProgramMap& program, const SourceLine& place, report::SourceText& sources) {
  const std::string function = plain_function(place.function);
  const std::string code = without_blanks(sources.line(place));
  std::set<unsigned> alike_before;
  for (const SourceLine& other : program.lines) {
    if (other.line >= place.line || other.file != place.file || alike_before.contains(other.line)) continue;
    if (without_blanks(sources.line(other)) == code && plain_function(other.function) == function)
      alike_before.insert(other.line);
  }
  return fmt::format("{}\n{}\n{}\n{}\n", distinct_name(program, place.file), function, code,
                     alike_before.size());
}

std::string line_key(const std::string& file, std::uint64_t line) {
  return fmt::format("{}:{}", fs::path(file).filename().string(), line);
}

KnownFinding parse_finding(const Json& finding) {
  const std::string kind_name = finding.at("kind");
  const std::optional<FindingKind> kind = finding_kind_named(kind_name);
  if (!kind) throw UserError("it has a finding of the unknown kind '" + kind_name + "'");
  KnownFinding known{
      .kind = *kind, .test = finding.value("test", ""), .fingerprint = finding.value("fingerprint", "")};
  if (!known.fingerprint.empty()) return known;
  for (const Json& place : finding.at("locations").get_ref<const Json::array_t&>())
    known.lines.insert(line_key(place.at("file"), place.at("line")));
  return known;
}

Baseline parse_baseline(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) throw UserError("it is not text in UTF-8; save it as that");
  require_within(text, report_limits);
  try {
    const Json report = Json::parse(text);
    if (!report.contains("verdict") || !report.contains("findings"))
      throw UserError("it is some other kind of JSON file than report.json");
    if (report.at("format") != 1) throw UserError("it has a format that this heddle does not know");
    Baseline baseline;
    for (const Json& finding : report.at("findings").get_ref<const Json::array_t&>())
      baseline.push_back(parse_finding(finding));
    return baseline;
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) throw UserError(text.empty() ? "it is empty" : "it is cut off");
    throw UserError(fmt::format("it is not JSON (see byte {})", error.byte));
  } catch (const Json::exception&) {
    throw UserError(
        "it is not a report.json as heddle writes it: a member is missing, or has the wrong type");
  }
}

}  // namespace

bool KnownFinding::is(const report::Finding& finding, const Signature& signature) const {
  // Any test may meet a race or a leak of the code under test. A helper's check that fails in another test is
  // another failure.
  if (finding.kind != kind || (is_fatal(kind) && report::printable(finding.test) != report::printable(test)))
    return false;
  if (!fingerprint.empty()) return fingerprint == finding.fingerprint;
  // The locations do not say which of them make the signature.
  std::set<std::string> involved;
  for (const SourceLine& place : finding.locations()) involved.insert(line_key(place.file, place.line));
  // The name of a library's class is no line.
  std::set<std::string> signed_lines = signature.lines;
  std::erase_if(signed_lines, [](const std::string& each) { return each.find(':') == std::string::npos; });
  return std::ranges::includes(lines, signed_lines) && std::ranges::includes(involved, lines);
}

Baseline read_baseline(const fs::path& file) {
  const std::string text = read_file(file, max_report_bytes);
  try {
    return parse_baseline(text);
  } catch (const UserError& error) {
    throw UserError(fmt::format("--baseline {}: {}", file.string(), error.what()));
  }
}

bool is_in(const Baseline& baseline, const report::Finding& finding, const Signature& signature) {
  return std::ranges::any_of(baseline,
                             [&](const KnownFinding& known) { return known.is(finding, signature); });
}

std::string lasting_fingerprint_of(const ProgramMap& program, const Trace& trace, const Failure& failure) {
  report::SourceText sources;
  std::set<std::string> lines;
  for (const SourceLine* place : lines_of_signature(program, trace, failure))
    lines.insert(lasting_name(program, *place, sources));
  // Nothing else tells such failures apart.
  if (lines.empty()) lines.emplace(trace[failure.message]);
  std::string text = fmt::format("{}\n", name_of(failure.kind));
  for (const std::string& line : lines) text += line;
  text += report::library_class_of(trace, failure);
  return digest_of(text);
}

}  // namespace heddle::findings
