#include "runtime/kernel/message.hpp"

#include <sys/socket.h>

#include "runtime/kernel/contents.hpp"
#include "runtime/kernel/streams.hpp"
#include "runtime/memory/shadows.hpp"

namespace heddle::rt::inline kernel {

Word Message::size() const {
  Word total = 0;
  for (const iovec& each : parts) total += each.iov_len;
  return total;
}

void Message::advance(Word count) {
  for (iovec& each : parts) {
    const Word size = std::min<Word>(each.iov_len, count);
    each = {pointer_to(address_of(each.iov_base) + size), each.iov_len - size};
    count -= size;
  }
}

void Message::limit_to(Word count) {
  for (iovec& each : parts) {
    each.iov_len = std::min<Word>(each.iov_len, count);
    count -= each.iov_len;
  }
}

void MessageQueue::push(const Message& message, Word count, const SocketAddress* sender) {
  Write& write =
      run_arena().copy(Write{.size = count, .sender = sender, .may_hide_inputs = message.may_hide_inputs});
  if (holder_ == Holder::queue) write.bytes = run_arena().make_uninitialized<std::uint8_t>(count);
  message.for_each_part(count, [&](Word offset, Range source) {
    if (write.bytes != nullptr) std::memcpy(write.bytes + offset, pointer_to(source.address), source.size);
    if (!has_symbolic_byte(source)) return;
    if (write.shadows == nullptr) write.shadows = run_arena().make_zeroed<Shadow>(count);
    for (Word i = 0; i < source.size; i++) write.shadows[offset + i] = read_shadow({source.address + i, 1});
  });
  if (write.shadows != nullptr || write.may_hide_inputs) part<FileContents>().has_carried_inputs = true;
  (empty() ? first_ : last_->next) = &write;
  last_ = &write;
  size_ += count;
  write_count_++;
}

void MessageQueue::deliver(const Write& write, Word offset, Range target) {
  if (write.bytes != nullptr) std::memcpy(pointer_to(target.address), write.bytes + offset, target.size);
  if (write.may_hide_inputs || (write.shadows != nullptr && !is_read_followed())) note_lost_inputs();
  if (write.shadows == nullptr) return;
  for (Word i = 0; i < target.size; i++)
    if (const Shadow shadow = write.shadows[offset + i]) write_shadow({target.address + i, 1}, shadow);
}

void MessageQueue::copy_to(const Message& message, Word count) const {
  const Write* write = first_;
  Word offset = consumed_;
  message.for_each_part(count, [&](Word /*offset*/, Range target) {
    clear_shadows(target);
    // The kernel may have bytes from another process too.
    while (target.size != 0 && write != nullptr) {
      const Word size = std::min(target.size, write->size - offset);
      deliver(*write, offset, {target.address, size});
      target = {target.address + size, target.size - size};
      offset += size;
      if (offset < write->size) continue;
      write = write->next;
      offset = 0;
    }
  });
}

void MessageQueue::drop_first() {
  size_ -= first_->size - consumed_;
  write_count_--;
  consumed_ = 0;
  first_ = first_->next;
}

void MessageQueue::pop_bytes(const Message& message, Word count) {
  copy_to(message, count);
  if (message.has(MSG_PEEK)) return;
  while (!empty() && count >= first_->size - consumed_) {
    count -= first_->size - consumed_;
    drop_first();
  }
  if (empty()) return;
  consumed_ += count;
  size_ -= count;
}

Word MessageQueue::pop_datagram(Message& message) {
  const Word size = first_->size;
  const Word count = std::min(size, message.size());
  message.address = first_->sender;
  message.is_truncated = count < size;
  copy_to(message, count);
  if (!message.has(MSG_PEEK)) drop_first();
  return message.has(MSG_TRUNC) ? size : count;
}

}  // namespace heddle::rt::inline kernel
