#include "project/verification_task.hpp"

#include <fmt/core.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include <map>

#include "support/check.hpp"
#include "support/file_names.hpp"
#include "support/files.hpp"

namespace heddle::project {
namespace {

namespace fs = std::filesystem;

/// YAML's aliases let a short file repeat a long name many times.
constexpr std::size_t max_list_size = 100;

void require_short_list(const YAML::Node& document, const char* name) {
  const YAML::Node list = document[name];
  if (list && list.size() > max_list_size)
    throw UserError(fmt::format("it has more than {} {}", max_list_size, name));
}

/// By the name of the property's file, which the competition fixes.
const std::map<std::string, std::vector<FindingKind>>& checkable_properties() {
  using enum FindingKind;
  static const std::map<std::string, std::vector<FindingKind>> table = {
      {"unreach-call", {assertion}},
      {"no-data-race", {data_race}},
      {"no-deadlock", {deadlock}},
      {"no-overflow", {signed_overflow}},
      {"valid-memsafety", {null_dereference, out_of_bounds, use_after_free, invalid_free, leak, crash}}};
  return table;
}

std::string choose_property(const YAML::Node& properties, const std::string& wanted) {
  std::string offered;
  if (properties && properties.IsSequence()) {
    for (const auto& property : properties) {
      const std::string name = fs::path(property["property_file"].as<std::string>()).stem();
      const bool checkable = checkable_properties().contains(name);
      if (name == wanted && !checkable) throw UserError("heddle cannot check the property " + name);
      if (wanted.empty() ? checkable : name == wanted) return name;
      if (!offered.empty()) offered += ", ";
      offered += name;
    }
  }
  if (offered.empty()) throw UserError("it lists no properties");
  if (wanted.empty()) throw UserError("heddle can check none of its properties: " + offered);
  throw UserError(fmt::format("it has no property {}, only {}", wanted, offered));
}

std::vector<std::string> input_files(const YAML::Node& files) {
  if (!files || files.IsNull() || (files.IsSequence() && files.size() == 0))
    throw UserError("it has no input_files");
  return files.IsSequence() ? files.as<std::vector<std::string>>() : std::vector{files.as<std::string>()};
}

std::string option(const YAML::Node& document, const char* name) {
  const YAML::Node options = document["options"];
  return options && options.IsMap() && options[name] ? options[name].as<std::string>() : "";
}

VerificationTask task_of(const YAML::Node& document, const fs::path& folder, const std::string& wanted) {
  if (!document.IsMap() || !document["format_version"]) throw UserError("it has no format_version");
  if (const std::string language = option(document, "language"); !language.empty() && language != "C")
    throw UserError("its language is " + language + ", and heddle reads only tasks in C");

  require_short_list(document, "properties");
  require_short_list(document, "input_files");
  const std::string property = choose_property(document["properties"], wanted);
  VerificationTask task{.kinds = {0},
                        .assumptions = {{.kind = AssumptionKind::one_property, .subject = property}}};
  for (const FindingKind kind : checkable_properties().at(property)) task.kinds.add(kind);

  const bool is_32_bit = option(document, "data_model") == "ILP32";
  if (is_32_bit) task.assumptions.push_back({AssumptionKind::task_widened_to_64_bits});
  for (const std::string& name : input_files(document["input_files"])) {
    fs::path file = folder / name;
    const fs::path source = fs::path(file).replace_extension(".c");
    std::error_code ignored;
    // A preprocessed file holds 32-bit system headers, which give pthread_mutex_t the wrong size.
    if (is_32_bit && lower_case_suffix(file) == ".i" && fs::exists(source, ignored)) {
      task.assumptions.push_back({.kind = AssumptionKind::source_for_preprocessed_file,
                                  .subject = source.filename(),
                                  .detail = name});
      file = source;
    }
    task.files.push_back(file);
  }
  return task;
}

}  // namespace

VerificationTask parse_task(const std::string& text, const fs::path& folder, const std::string& property) {
  try {
    return task_of(YAML::Load(text), folder, property);
  } catch (const YAML::DeepRecursion&) {
    throw UserError("it is nested too deep");
  } catch (const YAML::ParserException& error) {
    throw UserError(fmt::format("line {}: {}", error.mark.line + 1, error.msg));
  } catch (const YAML::Exception&) {
    throw UserError("its input_files, properties or options are not laid out as the format says");
  }
}

VerificationTask read_task(const fs::path& file, const std::string& property) {
  const std::string text = read_file(file, max_task_bytes);
  try {
    return parse_task(text, file.parent_path(), property);
  } catch (const UserError& error) {
    throw UserError(fmt::format("cannot check the SV-COMP task {}: {}", file.string(), error.what()));
  }
}

}  // namespace heddle::project
