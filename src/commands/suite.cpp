#include "commands/suite.hpp"

#include <algorithm>

#include "report/test_source.hpp"
#include "runner/command.hpp"
#include "runner/java/java.hpp"

namespace heddle::commands {
namespace {

struct Candidate {
  NamedTest run;
  /// Those that no chosen test covers.
  std::vector<std::uint32_t> branches;
};

std::vector<std::uint32_t> branches_of(NamedTest run, const CoverageMap& map, Subject& subject) {
  run.test.full_coverage = true;
  subject.use_threads(run.threads);
  std::vector<std::uint32_t> branches;
  for (const SiteId block : subject.run(run.test).covered)
    for (const std::uint32_t branch : map.branches_into(block)) branches.push_back(branch);
  return branches;
}

/// Null if it has no line. The user may have given only the tail of its name, or a signature too.
const Function* find_entry(const std::string& entry, const ProgramMap& program) {
  const std::string tail = "::" + entry.substr(0, entry.find('('));
  const auto found = std::ranges::find_if(program.functions, [&](const Function& function) {
    const SourceLine* place = program.line_of(function.entry);
    return ("::" + function.name).ends_with(tail) && place != nullptr && place->in_user_code;
  });
  return found == program.functions.end() ? nullptr : &*found;
}

TestedFunction tested_function(const Function& entry, const Recipe& recipe, const ProgramMap& program) {
  const auto whole = [&](const std::filesystem::path& path) {
    return (recipe.directory / path).lexically_normal().string();
  };
  // If a header defines it, the first source will do.
  std::string file = whole(recipe.files.front());
  std::error_code ignored;
  for (const std::string& source : recipe.files)
    if (std::filesystem::equivalent(whole(source), program.line_of(entry.entry)->file, ignored))
      file = whole(source);

  TestedFunction function{.name = entry.name, .is_cxx = kind_of_file(file) == FileKind::cxx, .file = file};
  constexpr std::string_view unnamed = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = function.name.find(unnamed)) != std::string::npos;)
    function.name.erase(at, unnamed.size());
  function.compiler_arguments.push_back("-I" + (own_folder().parent_path() / "include").string());
  for (const std::string& other : recipe.files)
    if (whole(other) != file) function.compiler_arguments.push_back(whole(other));
  for (const std::string& option : recipe.options) {
    const bool names_folder = option.starts_with("-I") || option.starts_with("-L");
    function.compiler_arguments.push_back(names_folder ? option.substr(0, 2) + whole(option.substr(2))
                                                       : option);
  }
  return function;
}

}  // namespace

std::vector<NamedTest> minimal_suite(std::vector<NamedTest> tests, const CoverageMap& map, Subject& subject) {
  if (tests.size() < 2) return tests;
  std::vector<NamedTest> suite;
  std::vector<Candidate> candidates;
  for (NamedTest& run : tests) {
    std::vector<std::uint32_t> branches;
    if (!subject.deadline().passed()) branches = branches_of(run, map, subject);
    if (subject.deadline().passed())
      suite.push_back(std::move(run));
    else
      candidates.push_back({std::move(run), std::move(branches)});
  }

  std::vector<bool> covered(map.branches());
  while (!candidates.empty()) {
    const auto best =
        std::ranges::max_element(candidates, {}, [](const auto& each) { return each.branches.size(); });
    if (best->branches.empty() && !suite.empty()) break;
    for (const std::uint32_t branch : best->branches) covered[branch] = true;
    suite.push_back(std::move(best->run));
    candidates.erase(best);
    for (Candidate& other : candidates)
      std::erase_if(other.branches, [&](std::uint32_t branch) { return covered[branch]; });
  }
  return suite;
}

std::optional<TestSource> suite_as_source(const std::vector<NamedTest>& suite, const Recipe& recipe,
                                          Subject& subject) {
  if (recipe.entry.empty() || suite.empty()) return std::nullopt;
  if (is_java_program(subject.launch().executable)) {
    std::vector<Test> runs;
    runs.reserve(suite.size());
    for (const NamedTest& run : suite) runs.push_back(run.test);
    std::optional<std::string> source = junit_source(subject.launch(), runs);
    return source ? std::optional(TestSource{".java", std::move(*source)}) : std::nullopt;
  }
  const Function* entry = find_entry(recipe.entry, subject.program());
  if (entry == nullptr) return std::nullopt;
  const TestedFunction function = tested_function(*entry, recipe, subject.program());
  std::vector<std::string> tests;
  for (NamedTest run : suite) {
    run.test.explain = true;
    subject.use_threads(run.threads);
    std::optional<std::string> statements = test_statements(function, subject.run(run.test));
    if (!statements || subject.deadline().is_overdue()) return std::nullopt;
    tests.push_back(std::move(*statements));
  }
  return TestSource{function.is_cxx ? ".cpp" : ".c", test_file(function, tests)};
}

}  // namespace heddle::commands
