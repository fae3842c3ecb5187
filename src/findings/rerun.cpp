#include "findings/rerun.hpp"

#include <algorithm>

namespace heddle::findings {

Test test_to_repeat(const Test& test, const Trace& trace, std::size_t events) {
  Test again;
  again.spinning = test.spinning;
  again.keep_going = test.keep_going;
  again.spurious = test.spurious;
  again.kinds = test.kinds;
  again.max_steps = test.max_steps;
  again.watched = test.watched;
  std::erase_if(again.watched, [](Range range) { return range.address >= memory_end; });
  again.targets = test.targets;
  for (const Input& input : trace.inputs)
    if (input.variable.kind == Variable::Kind::input) again.inputs.push_back({input.variable, input.value});
  for (const Event& event : trace.events.first(std::min(events, trace.events.size())))
    if (event.is_step()) again.prefix.push_back(move_of(event));
  return again;
}

Test loosened(Test test) {
  test.lenient = true;
  for (Move& move : test.prefix) move.site = SiteId::none;
  return test;
}

void rename_threads(Test& test, const std::vector<ThreadName>& from, std::vector<ThreadName>& to) {
  if (to.empty()) to.emplace_back();
  // A thread comes after its creator.
  std::vector<ThreadId> renamed = {ThreadId::main};
  for (std::size_t i = 1; i < from.size(); i++) {
    const ThreadName name{renamed[index(from[i].creator)], from[i].ordinal};
    const std::size_t id = std::ranges::find(to, name) - to.begin();
    if (id == to.size()) to.push_back(name);
    renamed.push_back(static_cast<ThreadId>(id));
  }
  for (Move& move : test.prefix) move.thread = renamed[index(move.thread)];
  for (InputValue& input : test.inputs) input.variable.thread = renamed[index(input.variable.thread)];
}

}  // namespace heddle::findings
