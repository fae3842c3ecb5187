// The Java runner finds the tests as it loads the classes, and names them in the program map.
#include "project/frameworks/framework.hpp"
#include "runner/java/java.hpp"

namespace heddle::project {
namespace {

bool is_used_by(const ProgramMap& map) { return !runner::java_tests(map).empty(); }

TestList list(const Suite& suite) {
  TestList list;
  for (const std::string& name : runner::java_tests(suite.map))
    list.tests.push_back({name, runner::launch_for_java_test(suite.launch, name).arguments});
  return list;
}

}  // namespace

const Framework junit = {"JUnit", is_used_by, list};

}  // namespace heddle::project
