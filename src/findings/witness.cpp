#include "findings/witness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "report/text.hpp"
#include "runner/suppressions.hpp"
#include "support/check.hpp"
#include "support/files.hpp"
#include "support/json_limits.hpp"

namespace heddle::findings {
namespace {

using Json = nlohmann::ordered_json;
using report::printable;
using runner::InputStream;

constexpr unsigned first_format = 1;
/// It adds stale reads, and the settings of weak memory, symmetry, sleeps and faults. An older release would
/// ignore new members and make another run, so a witness that needs them must have another number.
constexpr unsigned second_format = 2;
/// The library searches all earlier members for each one that it adds. Within `max_witness_bytes`, no run
/// that a runner can make reaches the other limits.
constexpr JsonLimits json_limits{.nesting = max_witness_nesting, .members = 64};
/// In the order of `InputStream::Kind`.
constexpr std::array<std::string_view, 4> stream_names = {"stdin", "argument", "file", "fuzzer"};

/// In the order of `MemoryModel`.
constexpr std::array<std::string_view, 2> memory_model_names = {"sc", "c11"};
/// In the order of `Sleeps`.
constexpr std::array<std::string_view, 2> sleeps_names = {"race", "order"};

unsigned format_for(const Semantics& semantics) {
  const bool is_plain = semantics.memory_model == MemoryModel::sc && !semantics.reads_from &&
                        !semantics.symmetry && semantics.sleeps == Sleeps::race && semantics.faults == 0;
  return is_plain ? first_format : second_format;
}

/// Beyond memory, a watch set has names that matter only to the semantics of `second_format`.
std::uint64_t end_of_watched(const Semantics& semantics) {
  constexpr std::uint64_t exact_in_json = std::uint64_t{1} << 53;
  return format_for(semantics) == first_format ? memory_end : exact_in_json;
}

/// JSON strings are UTF-8, and paths and arguments need not be.
Json text_json(const std::string& text) {
  if (printable(text) == text) return text;
  return std::vector<unsigned char>(text.begin(), text.end());
}

template <class Items, class Convert>
Json list_json(const Items& items, Convert convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

Json program_json(const Witness& witness) {
  const runner::Recipe& recipe = witness.origin.recipe;
  const auto source = [](const auto& each) {
    return Json{{"file", text_json(each.first)}, {"hash", each.second}};
  };
  return {{"path", text_json(witness.launch.executable)},
          {"hash", witness.origin.hash},
          {"directory", text_json(recipe.directory)},
          {"files", list_json(recipe.files, text_json)},
          {"options", list_json(recipe.options, text_json)},
          {"entry", text_json(recipe.entry)},
          {"arrays", list_json(recipe.arrays, text_json)},
          {"sources", list_json(witness.origin.sources, source)}};
}

Json settings_json(const Witness& witness) {
  const auto stream = [](const InputStream& each) {
    return Json{
        {"kind", stream_names[index(each.kind)]}, {"size", each.size}, {"path", text_json(each.path)}};
  };
  Json kinds = Json::array();
  for (const std::string_view name : finding_kind_names)
    if (witness.test.semantics.kinds.has(*finding_kind_named(name))) kinds.push_back(name);
  const auto target = [](const TargetBlock& place) {
    return Json{{"target", place.target}, {"block", place.block}, {"line", place.line}};
  };
  Json settings = {{"arguments", list_json(witness.launch.arguments, text_json)},
                   {"streams", list_json(witness.launch.streams, stream)},
                   {"allow_side_effects", witness.launch.allow_side_effects},
                   {"abort_discards", witness.launch.abort_discards},
                   {"objects", witness.launch.max_input_objects},
                   {"kinds", kinds},
                   {"keep_going", witness.test.semantics.keep_going},
                   {"lenient", witness.test.lenient},
                   {"spinners_stop", witness.test.semantics.spinning == Spinning::stops},
                   {"spurious", witness.test.semantics.spurious},
                   {"max_steps", witness.test.limits.max_steps},
                   {"targets", list_json(witness.test.targets, target)}};
  if (witness.launch.max_input_length != runner::default_input_length)
    settings["length"] = witness.launch.max_input_length;
  if (witness.launch.start_time != runner::fixed_start_time)
    settings["start_time"] = witness.launch.start_time;
  // Neither changes a run, so an older release may ignore them.
  if (!witness.launch.suppressions.empty())
    settings["suppressions"] = list_json(witness.launch.suppressions, text_json);
  if (witness.is_known) settings["in_baseline"] = true;
  if (const std::uint32_t steps = witness.test.limits.max_unrecorded_steps)
    settings["max_unrecorded_steps"] = steps;
  if (witness.environment) settings["environment"] = list_json(*witness.environment, text_json);
  const Semantics& semantics = witness.test.semantics;
  if (format_for(semantics) == first_format) return settings;
  settings["memory_model"] = memory_model_names[index(semantics.memory_model)];
  settings["reads_from"] = semantics.reads_from;
  settings["symmetry"] = semantics.symmetry;
  settings["sleeps"] = sleeps_names[index(semantics.sleeps)];
  settings["faults"] = semantics.faults;
  settings["fault_kinds"] = Json::array();
  for (std::size_t i = 0; i < fault_kind_names.size(); i++)
    if (semantics.fault_kinds.has(static_cast<FaultKind>(i)))
      settings["fault_kinds"].push_back(fault_kind_names[i]);
  return settings;
}

Json move_json(const Move& move) {
  Json parts = Json::array({move.thread, move.choice, move.site});
  if (move.missed != 0) parts.push_back(move.missed);
  return parts;
}

/// An object or a list with one item to a line, and any other value as it is.
std::string lay_out_member(const Json& value) {
  if (!value.is_structured() || value.empty()) return value.dump();
  std::vector<std::string> lines;
  for (const auto& item : value.items()) {
    const std::string key = value.is_object() ? fmt::format("\"{}\": ", item.key()) : "";
    lines.push_back("    " + key + item.value().dump());
  }
  const std::string_view brackets = value.is_object() ? "{}" : "[]";
  return fmt::format("{}\n{}\n  {}", brackets.front(), fmt::join(lines, ",\n"), brackets.back());
}

/// Breaks lines two levels deep, so that a change to a committed witness is easy to read.
std::string lay_out(const Json& document) {
  std::vector<std::string> members;
  for (const auto& member : document.items())
    members.push_back(fmt::format("  \"{}\": {}", member.key(), lay_out_member(member.value())));
  return fmt::format("{{\n{}\n}}\n", fmt::join(members, ",\n"));
}

std::optional<Bits> parse_decimal(std::string_view digits) {
  constexpr Bits base = 10;
  if (digits.empty()) return std::nullopt;
  Bits value = 0;
  for (const char character : digits) {
    if (character < '0' || character > '9') return std::nullopt;
    const Bits digit = character - '0';
    const bool overflows = value > (~Bits{0} - digit) / base;
    if (overflows) return std::nullopt;
    value = value * base + digit;
  }
  return value;
}

/// A value of the document, which knows its name for error messages.
class Field {
 public:
  Field(const Json& value, std::string_view name) : value_(value), name_(name) {}

  [[noreturn]] void reject(std::string_view why) const {
    throw UserError(fmt::format("its '{}' {}", name_, why));
  }
  [[nodiscard]] bool has(const char* key) const { return value_.contains(key) && !value_[key].is_null(); }

  Field operator[](const char* key) const {
    if (!has(key)) Field(value_, key).reject("is missing");
    return {value_[key], key};
  }

  [[nodiscard]] std::vector<Field> items(std::optional<std::size_t> count = {}) const {
    if (!value_.is_array()) reject("is not a list");
    if (count && value_.size() != *count) reject("has an entry of the wrong length");
    std::vector<Field> fields;
    for (const Json& item : value_) fields.emplace_back(item, name_);
    return fields;
  }

  template <class Number>
  [[nodiscard]] Number number(std::uint64_t highest = std::numeric_limits<Number>::max()) const {
    if (!value_.is_number_unsigned() || value_.get<std::uint64_t>() > highest)
      reject(fmt::format("has something other than a whole number from 0 to {}", highest));
    return value_.get<Number>();
  }

  [[nodiscard]] bool flag() const {
    if (!value_.is_boolean()) reject("is neither true nor false");
    return value_.get<bool>();
  }

  [[nodiscard]] std::string text() const {
    if (value_.is_string()) return value_.get<std::string>();
    if (!value_.is_array()) reject("is not a string");
    std::string bytes;
    for (const Field& byte : items()) bytes += static_cast<char>(byte.number<unsigned char>());
    return bytes;
  }

  [[nodiscard]] std::vector<std::string> texts() const {
    std::vector<std::string> result;
    for (const Field& item : items()) result.push_back(item.text());
    return result;
  }

  /// A decimal string, since many readers of JSON round large numbers.
  [[nodiscard]] Bits bits(unsigned width) const {
    const std::optional<Bits> value = parse_decimal(text());
    if (!value || *value > mask_of(width)) reject(fmt::format("is not an unsigned number of {} bits", width));
    return *value;
  }

  /// `names` are in the order of `Enum`.
  template <class Enum>
  [[nodiscard]] Enum one_of(std::span<const std::string_view> names, std::string_view noun) const {
    const auto name = std::ranges::find(names, text());
    if (name == names.end()) reject(fmt::format("names an unknown {}", noun));
    return static_cast<Enum>(name - names.begin());
  }

  [[nodiscard]] FindingKind kind() const {
    const std::optional<FindingKind> known = finding_kind_named(text());
    if (!known) reject("names an unknown kind of finding");
    return *known;
  }

 private:
  const Json& value_;
  std::string_view name_;
};

void parse_program(const Field& program, Witness& witness) {
  witness.launch.executable = program["path"].text();
  witness.origin.hash = program["hash"].text();
  witness.origin.recipe = {program["directory"].text(), program["files"].texts(), program["options"].texts(),
                           program["entry"].text(), program["arrays"].texts()};
  for (const Field& source : program["sources"].items())
    witness.origin.sources[source["file"].text()] = source["hash"].text();
}

std::vector<std::string> parse_suppressions(const Field& list) {
  std::vector<std::string> lines = list.texts();
  try {
    for (const std::string& line : lines) runner::Suppression::parse(line);
  } catch (const UserError& error) {
    list.reject(fmt::format("has one that {}", error.what()));
  }
  return lines;
}

void parse_settings(const Field& settings, runner::Launch& launch, Test& test) {
  launch.arguments = settings["arguments"].texts();
  for (const Field& stream : settings["streams"].items()) {
    const auto* const kind = std::ranges::find(stream_names, stream["kind"].text());
    if (kind == stream_names.end()) stream.reject("names an unknown kind of stream");
    launch.streams.push_back({static_cast<InputStream::Kind>(kind - stream_names.begin()),
                              stream["size"].number<std::uint32_t>(), stream["path"].text()});
  }
  launch.allow_side_effects = settings["allow_side_effects"].flag();
  launch.abort_discards = settings["abort_discards"].flag();
  launch.max_input_objects = settings["objects"].number<std::uint32_t>();
  if (settings.has("start_time"))
    launch.start_time =
        static_cast<std::int64_t>(settings["start_time"].number<std::uint64_t>(runner::latest_start_time));
  if (settings.has("length")) launch.max_input_length = settings["length"].number<std::uint32_t>();
  if (settings.has("suppressions")) launch.suppressions = parse_suppressions(settings["suppressions"]);
  test.semantics.kinds = {0};
  for (const Field& kind : settings["kinds"].items()) test.semantics.kinds.add(kind.kind());
  test.semantics.keep_going = settings["keep_going"].flag();
  test.lenient = settings["lenient"].flag();
  test.semantics.spinning = settings["spinners_stop"].flag() ? Spinning::stops : Spinning::waits;
  test.semantics.spurious = settings["spurious"].number<std::uint16_t>();
  test.limits.max_steps = settings["max_steps"].number<std::uint32_t>();
  if (settings.has("max_unrecorded_steps"))
    test.limits.max_unrecorded_steps = settings["max_unrecorded_steps"].number<std::uint32_t>();
  for (const Field& place : settings["targets"].items())
    test.targets.push_back({place["target"].number<std::uint32_t>(),
                            SiteId{place["block"].number<std::uint32_t>()},
                            place["line"].number<std::uint32_t>()});
}

void parse_second_settings(const Field& settings, Semantics& semantics) {
  const Field model = settings["memory_model"];
  semantics.memory_model = model.one_of<MemoryModel>(memory_model_names, "memory model");
  semantics.reads_from = settings["reads_from"].flag();
  semantics.symmetry = settings["symmetry"].flag();
  if (semantics.memory_model == MemoryModel::c11 && !semantics.reads_from) model.reject("needs 'reads_from'");
  if (settings.has("sleeps")) semantics.sleeps = settings["sleeps"].one_of<Sleeps>(sleeps_names, "mode");
  if (!settings.has("faults")) return;
  semantics.faults = settings["faults"].number<std::uint16_t>();
  semantics.fault_kinds = {0};
  for (const Field& kind : settings["fault_kinds"].items())
    semantics.fault_kinds.add(kind.one_of<FaultKind>(fault_kind_names, "kind of fault"));
}

void parse_threads(const Field& list, std::vector<ThreadName>& threads) {
  threads.emplace_back();
  for (const Field& thread : list.items()) {
    if (threads.size() == max_threads) list.reject("is too long");
    const ThreadName name{ThreadId{thread["creator"].number<std::uint16_t>(threads.size() - 1)},
                          thread["ordinal"].number<std::uint16_t>()};
    if (std::ranges::find(threads, name) != threads.end()) list.reject("names one thread twice");
    threads.push_back(name);
  }
}

void parse_run(const Field& document, std::size_t threads, Test& test) {
  const auto thread_of = [&](const Field& field) {
    return ThreadId{field.number<std::uint16_t>(threads - 1)};
  };
  for (const Field& input : document["inputs"].items()) {
    const auto width = input["bits"].number<std::uint8_t>(max_width);
    if (width == 0) input.reject("has a value of no bits");
    const Variable variable{input["ordinal"].number<std::uint32_t>(), thread_of(input["thread"]), width};
    test.inputs.push_back({variable, input["value"].bits(width)});
  }
  const std::uint64_t highest_address = end_of_watched(test.semantics) - 1;
  std::vector<Range> watched;
  for (const Field& range : document["watched"].items()) {
    const std::vector<Field> parts = range.items(2);
    const auto address = parts[0].number<std::uint64_t>(highest_address);
    watched.push_back({address, parts[1].number<std::uint64_t>(highest_address - address)});
  }
  test.watched.add(watched);
  for (const Field& move : document["schedule"].items()) {
    const bool is_stale = test.semantics.memory_model == MemoryModel::c11 && move.items().size() == 4;
    const std::vector<Field> parts = move.items(is_stale ? 4 : 3);
    test.prefix.push_back(
        {thread_of(parts[0]), parts[1].number<std::uint16_t>(), SiteId{parts[2].number<std::uint32_t>()}});
    if (is_stale) test.prefix.back().missed = parts[3].number<std::uint32_t>();
  }
}

Json parse_json(std::string_view text) {
  require_within(text, json_limits);
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) throw UserError(text.empty() ? "it is empty" : "it is cut off");
    throw UserError(fmt::format("it is not JSON (see byte {})", error.byte));
  } catch (const Json::out_of_range&) {
    throw UserError("it has a number that is too large");
  }
}

Json document_of(const Witness& witness) {
  Json finding;
  if (witness.finding)
    finding = {{"kind", name_of(witness.finding->kind)},
               {"message", printable(witness.message)},
               {"lines", list_json(witness.finding->lines, text_json)}};
  const std::span<const ThreadName> threads = witness.launch.threads;
  const auto thread = [](const ThreadName& name) {
    return Json{{"creator", name.creator}, {"ordinal", name.ordinal}};
  };
  const auto input = [](const InputValue& each) {
    return Json{{"thread", each.variable.thread},
                {"ordinal", each.variable.ordinal},
                {"bits", each.variable.width},
                {"value", fmt::format("{}", each.value)}};
  };
  const auto range = [](const Range& each) { return Json::array({each.address, each.size}); };
  std::vector<Range> watched = witness.test.watched.memory;
  std::erase_if(watched, [&](Range each) { return each.address >= end_of_watched(witness.test.semantics); });
  return {{"format", format_for(witness.test.semantics)},
          {"type", "heddle witness"},
          {"finding", finding},
          {"test", text_json(witness.test_name)},
          {"program", program_json(witness)},
          {"settings", settings_json(witness)},
          {"threads", list_json(threads.subspan(threads.empty() ? 0 : 1), thread)},
          {"inputs", list_json(witness.test.inputs, input)},
          {"watched", list_json(watched, range)},
          {"schedule", list_json(witness.test.prefix, move_json)}};
}

}  // namespace

std::string to_json(const Witness& witness) {
  if (std::string text = lay_out(document_of(witness)); text.size() <= max_witness_bytes) return text;
  // The same run in fewer bytes: a site only checks a step, and an input that is not listed is 0.
  Witness terse = witness;
  for (Move& move : terse.test.prefix) move.site = SiteId::none;
  std::erase_if(terse.test.inputs, [](const InputValue& input) { return input.value == 0; });
  return document_of(terse).dump() + "\n";
}

Witness parse_witness(std::string_view text) {
  const Json json = parse_json(text);
  const Field document(json, "document");
  if (!document.has("type") || json["type"] != "heddle witness")
    throw UserError("it is some other kind of JSON file");
  const auto format = document["format"].number<unsigned>();
  if (format != first_format && format != second_format)
    throw UserError(fmt::format("it has format {}, and this heddle reads formats {} and {}", format,
                                first_format, second_format));

  Witness witness{.test_name = document["test"].text()};
  if (document.has("finding")) {
    const Field finding = document["finding"];
    const std::vector<std::string> lines = finding["lines"].texts();
    witness.finding = {finding["kind"].kind(), {lines.begin(), lines.end()}};
    witness.message = finding["message"].text();
  }
  parse_program(document["program"], witness);
  if (document["settings"].has("environment"))
    witness.environment = document["settings"]["environment"].texts();
  parse_settings(document["settings"], witness.launch, witness.test);
  witness.is_known = document["settings"].has("in_baseline") && document["settings"]["in_baseline"].flag();
  if (format == second_format) parse_second_settings(document["settings"], witness.test.semantics);
  if (witness.test.limits.max_unrecorded_steps != 0 && witness.test.semantics.reads_from)
    document["settings"].reject("has both 'max_unrecorded_steps' and 'reads_from'");
  parse_threads(document["threads"], witness.launch.threads);
  parse_run(document, witness.launch.threads.size(), witness.test);
  return witness;
}

Witness read_witness(const std::filesystem::path& file) {
  const std::string text = read_file(file, max_witness_bytes);
  try {
    Witness witness = parse_witness(text);
    witness.launch.executable =
        (canonical(file).parent_path() / witness.launch.executable).lexically_normal();
    return witness;
  } catch (const UserError& error) {
    throw UserError(fmt::format("{} is not a witness that heddle can use: {}", file.string(), error.what()));
  }
}

}  // namespace heddle::findings
