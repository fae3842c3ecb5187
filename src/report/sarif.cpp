// SARIF 2.1.0, within the limits that GitHub's code scanning sets.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "report/accepted.hpp"
#include "report/delay.hpp"
#include "report/folded_frames.hpp"
#include "report/formats.hpp"
#include "report/text.hpp"
#include "report/weak_memory.hpp"

namespace heddle::report {
namespace {

using Json = nlohmann::ordered_json;

/// Code scanning shows no more steps of one result than this. The last steps matter most.
constexpr std::size_t max_flow_steps = 1000;
/// Of all results together. This keeps the file small enough to upload, and for `--warnings` to read.
constexpr std::size_t max_flow_steps_in_all = 100'000;
/// Code scanning rejects a file in which one result has more.
constexpr std::size_t max_locations = 1000;
/// Of one result. Its locations have the first frame of the others.
constexpr std::size_t max_stacks = 16;
/// In the message of a result. Its thread flows mark the others.
constexpr std::size_t max_stale_steps = 10;

Json message(std::string_view bytes) {
  // A viewer would take `[a](b)` for a link, and `{0}` for a placeholder (section 3.11.5 of the standard).
  const std::string without_links = replaced(printable(bytes), "](", "] (");
  return {{"text", replaced(replaced(without_links, "{", "{{"), "}", "}}")}};
}

std::string uri_of(const std::string& file) {
  const std::string path = short_path(file);
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const unsigned char c : path) {
    const bool plain = std::isalnum(c) != 0 || std::string_view("/-._~").find(c) != std::string_view::npos;
    uri += plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return uri;
}

Json location(const SourceLine& place, std::string_view text) {
  Json result = {{"message", message(text)}};
  if (place.line != 0)
    result["physicalLocation"] = {{"artifactLocation", {{"uri", uri_of(place.file)}}},
                                  {"region", {{"startLine", place.line}}}};
  return result;
}

Json thread_flows(const std::vector<Step>& steps, std::size_t max_steps) {
  std::map<ThreadId, Json> by_thread;
  for (std::size_t i = steps.size() - std::min(steps.size(), max_steps); i < steps.size(); i++) {
    const Step& step = steps[i];
    if (step.place.line == 0) continue;
    by_thread[step.thread].push_back({{"location", location(step.place, marked_action(step))},
                                      {"executionOrder", i + 1},
                                      {"importance", step.fails || step.missed ? "essential" : "important"}});
  }
  Json flows = Json::array();
  for (const auto& [thread, locations] : by_thread)
    flows.push_back(
        {{"id", name_of(thread)}, {"message", message(name_of(thread))}, {"locations", locations}});
  return flows;
}

Json stack_json(const CallStack& stack) {
  Json frames = Json::array();
  for (const SourceLine& frame : folded_frames(stack))
    frames.push_back({{"location", location(frame, frame.function.empty() ? stack.title : frame.function)}});
  return {{"message", message(stack.title)}, {"frames", frames}};
}

/// Lines to append to a message.
std::string weak_memory_text(const Finding& finding) {
  std::string text;
  const std::vector<std::vector<StaleLine>> stale = explain_stale_steps(finding);
  for (const std::vector<StaleLine>& lines : std::span(stale).last(std::min(stale.size(), max_stale_steps))) {
    text += '\n' + lines.front().text;
    for (const StaleLine& line : std::span(lines).subspan(1)) text += ' ' + line.text;
  }
  if (!finding.stronger_orders.empty()) text += fmt::format("\n{}:", stronger_orders_title(finding));
  for (const StrongerOrder& change : finding.stronger_orders)
    text += fmt::format("\n{} {}", place_text(change.place), change_text(change));
  return text;
}

Json result_of(const Finding& finding, const Report& report) {
  std::string text = finding.test.empty() ? finding.message : finding.test + ": " + finding.message;
  for (const NamedValue& input : finding.inputs) text += fmt::format("\n{} = {}", input.name, input.value);
  text += weak_memory_text(finding);
  for (const std::string& sentence : explain_delay(finding)) text += '\n' + sentence;
  Json result = {{"ruleId", name_of(finding.kind)},
                 {"level", "error"},
                 {"message", message(text)},
                 {"properties", {{"witness", finding.witness}}}};
  if (!finding.fingerprint.empty()) result["partialFingerprints"] = {{"heddle/v1", finding.fingerprint}};
  // The standard wants a state on every result or on none.
  if (std::ranges::any_of(report.findings, &Finding::is_known))
    result["baselineState"] = finding.is_known ? "unchanged" : "new";
  for (const CallStack& stack :
       std::span(finding.stacks).first(std::min(finding.stacks.size(), max_locations))) {
    if (result["stacks"].size() < max_stacks) result["stacks"].push_back(stack_json(stack));
    Json place = location(stack.own_frame(), stack.title);
    if (result.contains("locations")) {
      place["id"] = result["relatedLocations"].size();
      result["relatedLocations"].push_back(place);
    } else {
      result["locations"].push_back(place);
    }
  }
  // Code scanning drops a result that has no place.
  if (finding.stacks.empty())
    result["locations"].push_back(location({.file = report.subject, .line = 1}, "somewhere in the program"));
  const std::size_t max_steps = std::min(max_flow_steps, max_flow_steps_in_all / report.findings.size());
  if (const Json flows = thread_flows(finding.steps, max_steps); !flows.empty())
    result["codeFlows"].push_back({{"threadFlows", flows}});
  return result;
}

}  // namespace

std::string to_sarif(const Report& report) {
  Json rules = Json::array();
  Json results = Json::array();
  std::set<FindingKind> kinds;
  for (const Finding& finding : report.findings) {
    const std::string_view kind = name_of(finding.kind);
    const bool is_new_kind = kinds.insert(finding.kind).second;
    if (is_new_kind)
      rules.push_back(
          {{"id", kind},
           {"shortDescription", message(kind)},
           {"fullDescription", message(fmt::format("A run of the program ends in: {}.", kind))},
           {"help", message("Run `heddle replay` on the result's witness to see it happen again.")}});
    results.push_back(result_of(finding, report));
  }
  Json notifications = Json::array();
  for (const std::string& reason : report.reasons)
    notifications.push_back({{"level", "warning"}, {"message", message(reason)}});
  // As results, these would become alerts in a viewer that does not read `suppressions`.
  for (const std::string& line : suppressed_lines(report))
    notifications.push_back({{"level", "note"}, {"message", message("suppressed: " + line)}});

  Json run = {{"tool", {{"driver", {{"name", "heddle"}, {"version", HEDDLE_VERSION}, {"rules", rules}}}}},
              {"results", results},
              {"properties", {{"verdict", name_of(report.verdict)}}}};
  run["invocations"].push_back(
      {{"executionSuccessful", true}, {"toolExecutionNotifications", notifications}});
  const Json log = {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                    {"version", "2.1.0"},
                    {"runs", Json::array({run})}};
  return log.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace heddle::report
