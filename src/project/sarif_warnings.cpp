// Reads the results of a SARIF 2.1.0 log.
#include <charconv>
#include <nlohmann/json.hpp>
#include <optional>

#include "project/warnings.hpp"
#include "report/text.hpp"
#include "support/check.hpp"
#include "support/json_limits.hpp"

namespace heddle::project {
namespace {

using Json = nlohmann::json;

constexpr JsonLimits json_limits{.nesting = 100, .members = 1'000'000};
constexpr std::size_t escape_size = std::string_view("%20").size();

/// Nearly every member is optional. A missing one is null, which is also an empty list.
const Json& member(const Json& object, const char* name) {
  static const Json missing;
  const auto found = object.find(name);
  return found != object.end() ? *found : missing;
}

std::string text_of(const Json& value) { return value.is_null() ? "" : value.get<std::string>(); }

/// A message doubles its literal braces.
std::string message_of(const Json& result) {
  const std::string text = text_of(member(member(result, "message"), "text"));
  return report::replaced(report::replaced(text, "{{", "{"), "}}", "}");
}

/// The byte of an escape such as `%20`, if the text starts with one.
std::optional<char> escaped_byte(std::string_view text) {
  constexpr int hexadecimal = 16;
  if (text.size() < escape_size || text.front() != '%') return std::nullopt;
  const char* const end = text.data() + escape_size;
  std::uint8_t byte = 0;
  const std::from_chars_result read = std::from_chars(text.data() + 1, end, byte, hexadecimal);
  if (read.ptr != end) return std::nullopt;
  return static_cast<char>(byte);
}

std::string path_of(std::string_view uri) {
  constexpr std::string_view scheme = "file:";
  constexpr std::string_view scheme_with_host = "file://";
  if (uri.starts_with(scheme_with_host)) {
    uri.remove_prefix(std::min(uri.size(), uri.find('/', scheme_with_host.size())));
  } else if (uri.starts_with(scheme)) {
    uri.remove_prefix(scheme.size());
  }
  std::string path;
  while (!uri.empty()) {
    const std::optional<char> escaped = escaped_byte(uri);
    path += escaped.value_or(uri.front());
    uri.remove_prefix(escaped ? escape_size : 1);
  }
  return path;
}

void add_places(const Json& locations, const Json& run, ForeignWarning& warning) {
  for (const Json& location : locations) {
    const Json& physical = member(location, "physicalLocation");
    const Json* artifact = &member(physical, "artifactLocation");
    if (const Json& number = member(*artifact, "index"); !artifact->contains("uri") && !number.is_null())
      artifact = &member(run.at("artifacts").at(number.get<std::size_t>()), "location");
    const Json& line = member(member(physical, "region"), "startLine");
    if (!line.is_null())
      warning.stacks.push_back({{path_of(text_of(member(*artifact, "uri"))), line.get<unsigned>()}});
  }
}

ForeignWarning warning_of(const Json& result, const Json& run) {
  const std::string tool = text_of(member(member(member(run, "tool"), "driver"), "name"));
  const std::string rule =
      text_of(result.contains("ruleId") ? result["ruleId"] : member(member(result, "rule"), "id"));
  const std::string message = message_of(result);
  ForeignWarning warning{.title = rule.empty() ? message : rule};
  if (!tool.empty()) warning.title = tool + ": " + warning.title;
  warning.kind = finding_kind_named(rule).value_or(kind_described_by(rule));
  if (warning.kind == FindingKind::target) warning.kind = kind_described_by(message);
  add_places(member(result, "locations"), run, warning);
  // Only these kinds take several threads. For others, further locations merely explain.
  const bool takes_two =
      warning.kind == FindingKind::data_race || warning.kind == FindingKind::use_after_free;
  if (takes_two || warning.kind == FindingKind::deadlock)
    add_places(member(result, "relatedLocations"), run, warning);
  if (warning.kind != FindingKind::deadlock)
    warning.stacks.resize(std::min<std::size_t>(warning.stacks.size(), takes_two ? 2 : 1));
  return warning;
}

bool is_a_problem(const Json& result) {
  const std::string kind = text_of(member(result, "kind"));
  return kind != "pass" && kind != "notApplicable" && text_of(member(result, "baselineState")) != "absent";
}

}  // namespace

std::vector<ForeignWarning> parse_sarif(std::string_view text) {
  require_within(text, json_limits);
  const Json log = Json::parse(text, nullptr, false);
  if (log.is_discarded()) throw UserError("it is not well-formed JSON");
  if (!member(log, "runs").is_array()) throw UserError("it is JSON, but not SARIF: it has no list of runs");
  std::vector<ForeignWarning> warnings;
  try {
    for (const Json& run : log["runs"])
      for (const Json& result : member(run, "results"))
        if (is_a_problem(result)) add_warning(warnings, warning_of(result, run));
  } catch (const Json::exception&) {
    throw UserError("one of its results is not as SARIF 2.1.0 has them");
  }
  return warnings;
}

}  // namespace heddle::project
