#include "runtime/memory/reachability.hpp"

#include "runtime/base/layout.hpp"

namespace heddle::rt::inline memory {
namespace {

/// Lock-free structures keep counters in the top 16 bits of their pointers.
constexpr Word address_bits = (Word{1} << 48) - 1;

}  // namespace

void Reached::clear_marks() {
  for (Object* object : objects) object->marked = false;
  objects.clear();
}

bool Reachable::add_pointer(Word pointer) {
  pointer &= address_bits;
  if (pointer < page_size) return false;
  Object* object = object_before(pointer);
  if (object == nullptr || pointer - object->address > object->size) return false;
  if (!object->marked && object->life == Life::alive) {
    object->marked = true;
    reached_.push(object);
  }
  return true;
}

void Reachable::add_pointers_in(Range range) {
  for (Word at = round_up(range.address, step_); at + sizeof(Word) <= range.end(); at += step_) {
    Word pointer = 0;
    std::memcpy(&pointer, pointer_to(at), sizeof pointer);
    if (pointer != 0) add_pointer(pointer);
  }
}

void Reachable::exclude(Word address) {
  add_pointer(address);
  visited_ = reached_.size();
}

const Object* Reachable::next() {
  if (visited_ == reached_.size()) return nullptr;
  const Object* object = reached_[visited_];
  visited_++;
  add_pointers_in(object->range());
  return object;
}

}  // namespace heddle::rt::inline memory
