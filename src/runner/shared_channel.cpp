#include "runner/shared_channel.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

#include "support/check.hpp"

namespace heddle::runner {
namespace {

template <class T, std::uint32_t N, class Items>
void put(wire::List<T, N>& list, const Items& items) {
  if (items.size() > N) throw UserError("a test is larger than heddle can run");
  std::ranges::copy(items, list.items);
  list.size = items.size();
}

void put_path(char (&field)[wire::max_path], const std::string& path) {
  if (path.size() >= wire::max_path) throw UserError("this path is too long: " + path);
  std::memcpy(field, path.c_str(), path.size() + 1);
}

wire::Stream::Kind wire_kind(InputStream::Kind kind) {
  switch (kind) {
    case InputStream::Kind::standard_input: return wire::Stream::Kind::standard_input;
    case InputStream::Kind::argument: return wire::Stream::Kind::argument;
    case InputStream::Kind::file: return wire::Stream::Kind::file;
    default: return wire::Stream::Kind::fuzzer_data;
  }
}

void put_setup(wire::Setup& setup, const Launch& launch, const RunnerOptions& options,
               const std::filesystem::path& scratch) {
  setup.plain = options.back_end == BackEnd::plain;
  setup.allow_side_effects = launch.allow_side_effects;
  setup.abort_discards = launch.abort_discards;
  setup.echo_output = !options.wrapper.empty();
  setup.max_input_objects = launch.max_input_objects;
  setup.max_input_length = launch.max_input_length;
  setup.start_time = launch.start_time;
  put_path(setup.home, std::filesystem::current_path());
  put_path(setup.scratch, scratch);
  if (launch.streams.size() > setup.streams.capacity)
    throw UserError("at most " + std::to_string(setup.streams.capacity) +
                    " files and arguments can be inputs");
  setup.streams.size = 0;
  for (const InputStream& stream : launch.streams) {
    wire::Stream& entry = setup.streams.push({wire_kind(stream.kind), stream.size, {}});
    put_path(entry.path, stream.path);
  }
}

// Each policy writes only its own members, since each list lies on a page of its own.

void put_policy(wire::PolicyBlock& block, const Continue& policy) {
  block.kind = wire::PolicyBlock::Kind::keep_running;
  put(block.asleep, policy.asleep);
}

void put_policy(wire::PolicyBlock& block, const Solo& policy) {
  block.kind = wire::PolicyBlock::Kind::solo;
  block.solo = policy;
}

void put_sampling(wire::PolicyBlock& block, const Sampling& sampling) {
  block.seed = sampling.seed;
  block.expected_steps = sampling.expected_steps;
  put(block.holds, sampling.holds);
}

void put_policy(wire::PolicyBlock& block, const Pct& policy) {
  block.kind = wire::PolicyBlock::Kind::pct;
  put_sampling(block, policy.sampling);
  block.priority_changes = policy.priority_changes;
}

void put_policy(wire::PolicyBlock& block, const Pos& policy) {
  block.kind = wire::PolicyBlock::Kind::pos;
  put_sampling(block, policy.sampling);
}

void put_policy(wire::PolicyBlock& block, const Guided& policy) {
  block.kind = wire::PolicyBlock::Kind::guided;
  block.seed = policy.seed;
  block.expected_steps = policy.expected_steps;
  block.patience = policy.patience;
  block.detours = policy.detours;
  put(block.segments, policy.segments);
  put(block.stretches, policy.stretches);
  put(block.marks, policy.marks);
  put(block.departures, policy.departures);
}

/// The limit on the size of files holds for shared memory too, and the kernel ends a process that passes it.
bool resize_channel(int descriptor, std::size_t size) {
  constexpr std::size_t mebibyte = 1 << 20;
  rlimit limit = {};
  getrlimit(RLIMIT_FSIZE, &limit);
  if (limit.rlim_max < size)
    throw UserError("the limit on the size of files (ulimit -f) must be at least " +
                    std::to_string(size / mebibyte + 1) + " MiB, for heddle's shared memory");
  const rlimit raised = {limit.rlim_max, limit.rlim_max};
  setrlimit(RLIMIT_FSIZE, &raised);
  const bool is_resized = ftruncate(descriptor, static_cast<off_t>(size)) == 0;
  setrlimit(RLIMIT_FSIZE, &limit);
  return is_resized;
}

wire::Channel* map_channel(int descriptor) {
  constexpr std::size_t size = sizeof(wire::Channel);
  void* memory = MAP_FAILED;
  if (descriptor >= 0 && resize_channel(descriptor, size))
    memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, descriptor, 0);
  if (memory == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(), "cannot make shared memory");
  return static_cast<wire::Channel*>(memory);
}

}  // namespace

SharedChannel::SharedChannel()
    : descriptor_(memfd_create("heddle-channel", MFD_CLOEXEC)), channel_(map_channel(descriptor_.get())) {}

SharedChannel::~SharedChannel() { munmap(channel_, sizeof *channel_); }

void SharedChannel::prepare_start(const Launch& launch, const RunnerOptions& options,
                                  const std::filesystem::path& scratch) {
  put_setup(channel_->setup, launch, options, scratch);
  put(channel_->threads, launch.threads);
  channel_->greeting.version = 0;
  channel_->greeting.maps.size = 0;
  channel_->greeting.libraries.size = 0;
  channel_->runner_sleeps.store(false);
  channel_->worker.store(0);
  channel_->turn.store(wire::Turn::starting);
}

void SharedChannel::put_test(const Test& test) {
  wire::TestBlock& block = channel_->test;
  block.lenient = test.lenient;
  block.semantics = test.semantics;
  block.limits = test.limits;
  block.recording = test.recording;
  put(block.inputs, test.inputs);
  const auto key = [](const InputValue& input) { return input.variable.key(); };
  if (!std::ranges::is_sorted(block.inputs, {}, key)) std::ranges::sort(block.inputs, {}, key);
  put(block.prefix, test.prefix);
  put(block.watched, test.watched.memory);
  put(block.sections, test.watched.sections);
  put(block.targets, test.targets);
  std::visit([&](const auto& policy) { put_policy(block.policy, policy); }, test.policy);
}

ProgramMap SharedChannel::read_program_map() const {
  ProgramMap program;
  for (std::span<const char> rest = channel_->greeting.maps.view(); !rest.empty();) {
    std::uint32_t size = 0;
    HEDDLE_CHECK(rest.size() >= sizeof size);
    std::memcpy(&size, rest.data(), sizeof size);
    HEDDLE_CHECK(size <= rest.size() - sizeof size);
    program.add_module({rest.data() + sizeof size, size});
    rest = rest.subspan(sizeof size + size);
  }
  program.module_libraries.emplace_back();
  for (const char character : channel_->greeting.libraries.view()) {
    if (character == '\0') {
      program.module_libraries.emplace_back();
    } else {
      program.module_libraries.back() += character;
    }
  }
  program.module_libraries.resize(program.module_starts.size());
  return program;
}

Trace SharedChannel::view_trace() const {
  const wire::TraceBlock& block = channel_->trace;
  Trace trace;
  static_cast<RunSummary&>(trace) = block.summary;
  trace.events = block.events.view();
  trace.nodes = block.nodes.view();
  trace.inputs = block.inputs.view();
  trace.pending = block.pending.view();
  trace.failures = block.failures.view();
  trace.gaps = block.gaps.view();
  trace.assumptions = block.assumptions.view();
  trace.racing = block.racing.view();
  trace.section_overruns = block.section_overruns.view();
  trace.touches = block.touches.view();
  if (channel_->test.recording.explain) {
    trace.objects = block.objects.view();
    trace.held_locks = block.held_locks.view();
    trace.calls = block.calls.view();
    trace.values = block.values.view();
  }
  trace.covered = block.covered.view();
  trace.frames = block.frames.view();
  trace.threads = channel_->threads.view();
  trace.text = block.text.view();
  trace.output = block.output.view();
  return trace;
}

}  // namespace heddle::runner
