#include "runner/shared_channel.hpp"

#include <sys/mman.h>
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

}  // namespace

SharedChannel::SharedChannel() : descriptor_(memfd_create("heddle-channel", MFD_CLOEXEC)) {
  void* memory = descriptor_ < 0 || ftruncate(descriptor_, sizeof *channel_) != 0
                     ? MAP_FAILED
                     : mmap(nullptr, sizeof *channel_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE,
                            descriptor_, 0);
  if (memory == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(), "cannot make shared memory");
  channel_ = static_cast<wire::Channel*>(memory);
}

SharedChannel::~SharedChannel() {
  munmap(channel_, sizeof *channel_);
  close(descriptor_);
}

void SharedChannel::put_setup(const Launch& launch, const RunnerOptions& options,
                              const std::filesystem::path& scratch) {
  wire::Setup& setup = channel_->setup;
  setup.plain = options.back_end == BackEnd::plain;
  setup.allow_side_effects = launch.allow_side_effects;
  setup.abort_discards = launch.abort_discards;
  setup.echo_output = !options.wrapper.empty();
  setup.max_input_objects = launch.max_input_objects;
  put_path(setup.home, std::filesystem::current_path());
  put_path(setup.scratch, scratch);
  if (launch.streams.size() > setup.streams.capacity)
    throw UserError("at most 64 files and arguments can be inputs");
  setup.streams.size = 0;
  for (const InputStream& stream : launch.streams)
    put_path(setup.streams.push({wire_kind(stream.kind), stream.size, {}}).path, stream.path);
}

void SharedChannel::put_threads(std::span<const ThreadName> threads) { put(channel_->threads, threads); }

void SharedChannel::put_test(const Test& test) {
  wire::TestBlock& block = channel_->test;
  block.settings = test;
  put(block.inputs, test.inputs);
  const auto key = [](const InputValue& input) { return input.variable.key(); };
  if (!std::ranges::is_sorted(block.inputs, {}, key)) std::ranges::sort(block.inputs, {}, key);
  put(block.watched, test.watched);
  put(block.prefix, test.prefix);
  put(block.asleep, test.asleep);
  put(block.targets, test.targets);
  put(block.guidance, test.guidance);
}

ProgramMap SharedChannel::take_program_map() const {
  ProgramMap program;
  for (std::span<const char> rest = channel_->greeting.maps.view(); !rest.empty();) {
    std::uint32_t size = 0;
    HEDDLE_CHECK(rest.size() >= sizeof size);
    std::memcpy(&size, rest.data(), sizeof size);
    HEDDLE_CHECK(size <= rest.size() - sizeof size);
    program.add_module({rest.data() + sizeof size, size});
    rest = rest.subspan(sizeof size + size);
  }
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
  trace.caveats = block.caveats.view();
  trace.racing = block.racing.view();
  trace.touches = block.touches.view();
  trace.covered = block.covered.view();
  trace.frames = block.frames.view();
  trace.threads = channel_->threads.view();
  trace.text = block.text.view();
  trace.output = block.output.view();
  return trace;
}

}  // namespace heddle::runner
