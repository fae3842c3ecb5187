#include "runtime/kernel/streams.hpp"

#include <unistd.h>

#include <cstdio>

#include "runtime/access/inputs.hpp"
#include "runtime/access/lifetimes.hpp"
#include "runtime/kernel/arguments.hpp"
#include "runtime/memory/shadows.hpp"

namespace heddle::rt::inline kernel {
namespace {

using Kind = wire::Stream::Kind;
using Content = Streams::Content;

Streams& streams() { return part<Streams>(); }

/// Null unless the descriptor is an input.
const Content* content_of(int descriptor) { return streams().by_descriptor.get(descriptor); }

/// A new file that holds the content's values in this run.
long file_with(const Content& content) {
  const Word size = content.stream->size;
  auto* values = run_arena().make_uninitialized<std::uint8_t>(size);
  for (Word i = 0; i < size; i++) values[i] = static_cast<std::uint8_t>(value_of(content.bytes[i]));
  const long descriptor = system_call(SYS_memfd_create, "heddle-input", 0);
  if (descriptor < 0 || system_call(SYS_pwrite64, descriptor, values, size, 0) < 0)
    cut_run(nullptr, GapKind::input_file_not_made);
  return descriptor;
}

}  // namespace

void open_input_streams() {
  for (const wire::Stream& stream : channel->setup.streams) {
    if (stream.kind != Kind::standard_input && stream.kind != Kind::file) continue;
    const Content& content =
        streams().contents.push({&stream, run_arena().make_uninitialized<NodeId>(stream.size)});
    for (std::uint32_t i = 0; i < stream.size; i++)
      content.bytes[i] =
          new_input(8, Input::Style::character, {stream.kind == Kind::file ? stream.path : "stdin", i});
    if (stream.kind == Kind::file) continue;
    const long descriptor = file_with(content);
    system_call(SYS_dup2, descriptor, STDIN_FILENO);
    system_call(SYS_close, descriptor);
    streams().by_descriptor[STDIN_FILENO] = &content;
  }
}

void add_input_arguments(int& count, char**& arguments) {
  const auto is_argument = [](const wire::Stream& stream) { return stream.kind == Kind::argument; };
  const Word added = std::ranges::count_if(channel->setup.streams, is_argument);
  if (added == 0) return;
  auto** all = pointer_to<char*>(
      allocate((count + added + 1) * sizeof(char*), default_alignment, Origin::input, true).address);
  std::copy_n(arguments, count, all);
  arguments = all;
  for (const wire::Stream& stream : channel->setup.streams) {
    if (!is_argument(stream)) continue;
    const Object& text = allocate(Word{stream.size} + 1, default_alignment, Origin::input, true);
    char name[sizeof "argv[-2147483648]"];
    std::snprintf(name, sizeof name, "argv[%d]", count);
    make_bytes_inputs({text.address, stream.size}, name);
    all[count] = pointer_to<char>(text.address);
    count++;
  }
}

long open_stream(std::string_view path) {
  const auto bare = [](std::string_view name) {
    if (name.starts_with("./")) name.remove_prefix(2);
    return name;
  };
  for (const Content& content : streams().contents) {
    if (bare(path) != (content.stream->kind == Kind::file ? bare(content.stream->path) : "/dev/stdin"))
      continue;
    const long descriptor = file_with(content);
    streams().by_descriptor[descriptor] = &content;
    return descriptor;
  }
  return -1;
}

void forget_stream(int descriptor) {
  if (is_stream(descriptor)) streams().by_descriptor[descriptor] = nullptr;
}

bool is_stream(int descriptor) { return content_of(descriptor) != nullptr; }

void attach_stream_bytes(int descriptor, long offset, Range buffer) {
  const Content* content = content_of(descriptor);
  if (content == nullptr) return;
  if (!is_read_followed()) note_unfollowed_read(descriptor);
  for (Word i = 0; i < buffer.size && offset + i < content->stream->size; i++)
    write_shadow({buffer.address + i, 1}, index(content->bytes[offset + i]));
}

void note_unfollowed_read(int descriptor) {
  if (is_stream(descriptor)) add_gap(calling_site(), GapKind::input_stream_read_by_library);
}

bool is_read_followed() {
  return caller().is_program || streams().readers.get(index(current().id)).is_following;
}

FollowedRead::FollowedRead() { streams().readers[index(current().id)].is_following = true; }
FollowedRead::~FollowedRead() { streams().readers[index(current().id)].is_following = false; }

}  // namespace heddle::rt::inline kernel
