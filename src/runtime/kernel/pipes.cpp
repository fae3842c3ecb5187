#include "runtime/kernel/pipes.hpp"

#include <fcntl.h>
#include <sys/eventfd.h>

#include <climits>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/kernel/arguments.hpp"
#include "runtime/kernel/contents.hpp"
#include "runtime/kernel/descriptor_call.hpp"
#include "runtime/kernel/descriptors.hpp"
#include "runtime/kernel/streams.hpp"
#include "runtime/memory/bytes.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/symbolic/decisions.hpp"

namespace heddle::rt::inline kernel {
namespace {

class PipeEnd final : public Description {
 public:
  PipeEnd(KernelObject& pipe, MessageQueue& content)
      : Description(DescriptorKind::pipe, pipe), content_(content) {}

  [[nodiscard]] bool is_in_kernel() const override { return true; }
  [[nodiscard]] bool is_byte_stream() const override { return true; }
  /// A smaller write arrives whole.
  [[nodiscard]] bool can_split_read() const override { return content_.size_of_first() > PIPE_BUF; }

  long receive(Message& message) override {
    const bool was_full = other->has_listeners() && (other->readiness() & POLLOUT) == 0;
    const long count = read_from_kernel(message);
    if (count <= 0) return count;
    content_.pop_bytes(message, count);
    if (was_full) other->notify(writable);
    return count;
  }

  long send(Message& message) override {
    const long count = write_to_kernel(message);
    if (count <= 0) return count;
    content_.push(message, count);
    other->notify(readable);
    return count;
  }

  PipeEnd* other = nullptr;

 private:
  void on_last_close() override { other->notify(any_event); }

  MessageQueue& content_;
};

class Eventfd final : public Description {
 public:
  Eventfd(Word count, bool is_semaphore)
      : Description(DescriptorKind::eventfd), count_{count}, is_semaphore_(is_semaphore) {}

  [[nodiscard]] bool is_in_kernel() const override { return true; }

  long receive(Message& message) override {
    const long size = read_from_kernel(message);
    if (size < 0) return size;
    message.for_each_part(size, [](Word /*offset*/, Range bytes) { clear_shadows(bytes); });
    if (is_semaphore_) {
      set_count(sum_with({UINT64_MAX}));
    } else {
      if (count_.shadow != 0) pass_on_shadow(message);
      count_ = {};
    }
    notify(writable);
    return size;
  }

  long send(Message& message) override {
    if (message.parts.size() > 1)
      cut_run(calling_site(), GapKind::not_followed, {"a write of several buffers to an eventfd"});
    if (message.size() < sizeof(Word)) return write_to_kernel(message);
    const Value amount = read_value(calling_site(), first_word_of(message));
    const Value sum = sum_with(amount);
    if (sum.shadow != 0) decide_on_overflow(amount, sum);
    const long size = write_to_kernel(message);
    if (size < 0) return size;
    set_count(sum);
    notify(readable);
    return size;
  }

 private:
  static constexpr Word highest_count = UINT64_MAX - 1;

  static Range first_word_of(const Message& message) {
    return {address_of(message.parts[0].iov_base), sizeof(Word)};
  }

  /// The kernel branches on inputs here, so the search has to.
  static void branch_on(NodeId condition) { decide(calling_site(), condition); }

  static void decide_on_overflow(Value amount, Value sum) {
    const NodeId total = sum.expression(word_width);
    branch_on(equals(amount.expression(word_width), highest_count + 1));
    branch_on(equals(total, highest_count + 1));
    branch_on(make(Op::ult, total, amount.expression(word_width)));
  }

  [[nodiscard]] Value sum_with(Value amount) const {
    if (count_.shadow == 0 && amount.shadow == 0) return {count_.word() + amount.word()};
    return Value::of(make(Op::add, count_.expression(word_width), amount.expression(word_width)));
  }

  void set_count(Value count) {
    count_ = count;
    if (count.shadow == 0) return;
    part<FileContents>().has_carried_inputs = true;
    branch_on(equals(count.expression(word_width), 0));
    branch_on(equals(count.expression(word_width), highest_count));
  }

  void pass_on_shadow(const Message& message) const {
    if (is_read_followed() && message.parts[0].iov_len >= sizeof(Word))
      write_shadow(first_word_of(message), count_.shadow);
    else
      note_lost_inputs();
  }

  /// What the kernel's count is, with its shadow.
  Value count_;
  bool is_semaphore_;
};

}  // namespace

long make_pipe(Word ends, int flags) {
  change_descriptors(DescriptorAction::make);
  if (ends == 0) return -EFAULT;
  if ((flags & O_DIRECT) != 0) cut_run(calling_site(), GapKind::not_followed, {"a pipe of packets"});
  int descriptors[2];
  if (const long error = system_call(SYS_pipe2, descriptors, flags)) return error;
  KernelObject& pipe = run_arena().copy(KernelObject{});
  MessageQueue& content = run_arena().copy(MessageQueue(MessageQueue::Holder::kernel));
  auto& reader = make_description<PipeEnd>(pipe, content);
  auto& writer = make_description<PipeEnd>(pipe, content);
  reader.other = &writer;
  writer.other = &reader;
  install(descriptors[0], reader, flags);
  install(descriptors[1], writer, flags);
  give_result(ends, descriptors);
  return 0;
}

long make_eventfd(unsigned count, int flags) {
  change_descriptors(DescriptorAction::make);
  const long descriptor = system_call(SYS_eventfd2, count, flags);
  return install(descriptor, make_description<Eventfd>(count, (flags & EFD_SEMAPHORE) != 0), flags);
}

}  // namespace heddle::rt::inline kernel
