#include "engine/suite.hpp"

#include <algorithm>

#include "report/test_source.hpp"
#include "runner/command.hpp"
#include "runner/java/java.hpp"

namespace heddle {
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

/// The source that defines the entry; the first if that is in a header.
std::filesystem::path file_of_entry(const Recipe& recipe, const ProgramMap& program) {
  const std::string name = recipe.entry.substr(0, recipe.entry.find('('));
  for (const Function& function : program.functions) {
    const SourceLine* place = program.line_of(function.entry);
    if (place == nullptr || function.name.substr(0, function.name.find('(')) != name) continue;
    std::error_code ignored;
    for (const std::string& file : recipe.files)
      if (equivalent(recipe.directory / file, place->file, ignored)) return recipe.directory / file;
  }
  return recipe.directory / recipe.files.front();
}

TestedFunction tested_function(const Recipe& recipe, const ProgramMap& program) {
  const auto whole = [&](const std::filesystem::path& path) {
    return (recipe.directory / path).lexically_normal().string();
  };
  const std::string file = whole(file_of_entry(recipe, program));
  TestedFunction function{.name = recipe.entry, .is_cxx = kind_of_file(file) == FileKind::cxx, .file = file};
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
  const TestedFunction function = tested_function(recipe, subject.program());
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

}  // namespace heddle
