#include "runtime/memory/bytes.hpp"

#include <cstring>

#include "runtime/memory/shadows.hpp"

namespace heddle::rt::inline memory {
namespace {

/// Keeps `Accesses::site` set for as long as it lives.
class Accessing {
 public:
  explicit Accessing(abi::Site site) {
    part<Accesses>().site = site;
    asm volatile("" ::: "memory");
  }
  ~Accessing() {
    asm volatile("" ::: "memory");
    part<Accesses>().site = nullptr;
  }
  Accessing(const Accessing&) = delete;
  Accessing& operator=(const Accessing&) = delete;
};

template <class T>
Bits peek_as(Word address, Word size = sizeof(T)) {
  T value = 0;
  std::memcpy(&value, pointer_to(address), size);
  return value;
}

}  // namespace

// The common sizes have cases of their own, so that each is one instruction.

Bits peek(abi::Site site, Range range) {
  const Accessing accessing(site);
  switch (range.size) {
    case 1: return peek_as<std::uint8_t>(range.address);
    case 2: return peek_as<std::uint16_t>(range.address);
    case 4: return peek_as<std::uint32_t>(range.address);
    case 8: return peek_as<std::uint64_t>(range.address);
    default: return peek_as<Bits>(range.address, range.size);
  }
}

void poke(abi::Site site, Range range, Bits value) {
  const Accessing accessing(site);
  void* place = pointer_to(range.address);
  switch (range.size) {
    case 1: std::memcpy(place, &value, 1); break;
    case 2: std::memcpy(place, &value, 2); break;
    case 4: std::memcpy(place, &value, 4); break;
    case 8: std::memcpy(place, &value, 8); break;
    default: std::memcpy(place, &value, range.size);
  }
}

void probe(abi::Site site, Word address) {
  const Accessing accessing(site);
  [[maybe_unused]] const std::uint8_t byte = *pointer_to<volatile std::uint8_t>(address);
}

Value read_value(abi::Site site, Range range) { return {peek(site, range), read_shadow(range)}; }

void write_value(abi::Site site, Range range, Value value) {
  poke(site, range, value.bits);
  write_shadow(range, value.shadow);
}

void move_bytes(abi::Site site, Word to, Word from, Word size) {
  const Accessing accessing(site);
  if (any_shadows()) move_shadows(to, from, size);
  std::memmove(pointer_to(to), pointer_to(from), size);
}

void set_bytes(abi::Site site, Range range, std::uint8_t byte) {
  const Accessing accessing(site);
  std::memset(pointer_to(range.address), byte, range.size);
  clear_shadows(range);
}

}  // namespace heddle::rt::inline memory
