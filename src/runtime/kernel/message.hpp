// The bytes of one call that reads or writes, and those that are on their way from a writer to a reader.
#pragma once

#include <sys/uio.h>

#include <algorithm>
#include <span>

#include "runtime/base/process.hpp"

namespace heddle::rt::inline kernel {

struct SocketAddress;

/// What is left to do of a `read`, `writev`, `recvmsg` or the like.
struct Message {
  std::span<iovec> parts;
  /// As for `send` and `recv`.
  int flags = 0;
  /// Where a datagram goes to or has come from, if anywhere.
  const SocketAddress* address = nullptr;
  /// The datagram was longer than the parts.
  bool is_truncated = false;
  /// The bytes may have been formatted from inputs, and have no shadows to show it.
  bool may_hide_inputs = false;

  [[nodiscard]] Word size() const;
  [[nodiscard]] bool has(int flag) const { return (flags & flag) != 0; }
  /// Drops the first `count` bytes.
  void advance(Word count);
  /// Drops all but the first `count` bytes.
  void limit_to(Word count);

  /// Calls `visit(offset, bytes)` for each part, as far as `count` bytes go.
  template <class Visit>
  void for_each_part(Word count, Visit visit) const {
    Word offset = 0;
    for (const iovec& each : parts) {
      const Word size = std::min<Word>(each.iov_len, count - offset);
      if (size != 0) visit(offset, Range{address_of(each.iov_base), size});
      offset += size;
    }
  }
};

/// One direction of a pipe or a socket. It keeps the shadows of the bytes, and where each write ends.
class MessageQueue {
 public:
  /// Who holds the bytes themselves.
  enum class Holder : std::uint8_t { kernel, queue };

  explicit MessageQueue(Holder holder) : holder_(holder) {}

  [[nodiscard]] bool empty() const { return first_ == nullptr; }
  /// In bytes.
  [[nodiscard]] Word size() const { return size_; }
  [[nodiscard]] Word write_count() const { return write_count_; }
  [[nodiscard]] Word size_of_first() const { return empty() ? 0 : first_->size; }

  /// The first `count` bytes of the message have been sent.
  void push(const Message& message, Word count, const SocketAddress* sender = nullptr);
  /// The message receives `count` bytes of a stream. They stay in the queue if it has `MSG_PEEK`.
  void pop_bytes(const Message& message, Word count);
  /// The same for the first write, whatever its size. Returns what `recv` does.
  Word pop_datagram(Message& message);

 private:
  struct Write {
    Word size = 0;
    /// Null if the kernel holds them.
    std::uint8_t* bytes = nullptr;
    /// Null if no byte has one.
    Shadow* shadows = nullptr;
    const SocketAddress* sender = nullptr;
    bool may_hide_inputs = false;
    Write* next = nullptr;
  };

  static void deliver(const Write& write, Word offset, Range target);
  void copy_to(const Message& message, Word count) const;
  void drop_first();

  Holder holder_;
  Write* first_ = nullptr;
  Write* last_ = nullptr;
  /// How much of the first write has been read.
  Word consumed_ = 0;
  Word size_ = 0;
  Word write_count_ = 0;
};

}  // namespace heddle::rt::inline kernel
