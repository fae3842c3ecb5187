// The bytes of a work unit: a format number, then unsigned numbers of seven bits a byte. Units are saved for
// `--resume`, so a change to any strategy's fields needs a new format number.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/check.hpp"
#include "trace/test.hpp"

namespace heddle::inline support {

template <class T>
concept UnitNumber = std::is_enum_v<T> || std::integral<T> || std::same_as<T, Bits>;

/// The writer and the reader take the same calls, so one function can list a type's fields for both.
template <class Codec>
class UnitCodec {
 public:
  void operator()(auto&&... fields) { (self().field(fields), ...); }

 protected:
  void record(auto& item) {
    using Type = std::remove_cvref_t<decltype(item)>;
    if constexpr (std::same_as<Type, Move>) {
      (*this)(item.thread, item.choice, item.site);
    } else if constexpr (std::same_as<Type, Range>) {
      (*this)(item.address, item.size);
    } else if constexpr (std::same_as<Type, Variable>) {
      (*this)(item.ordinal, item.thread, item.width, item.kind);
    } else if constexpr (std::same_as<Type, InputValue>) {
      (*this)(item.variable, item.value);
    } else {
      Type::transfer(self(), item);
    }
  }

 private:
  friend Codec;
  UnitCodec() = default;

  Codec& self() { return static_cast<Codec&>(*this); }
};

class UnitWriter : public UnitCodec<UnitWriter> {
 public:
  UnitWriter();

  template <class T>
  void field(const T& item) {
    if constexpr (UnitNumber<T>) {
      number(static_cast<Bits>(item));
    } else if constexpr (std::same_as<T, std::string>) {
      number(item.size());
      bytes_ += item;
    } else if constexpr (requires { item.begin(); }) {
      number(item.size());
      for (const auto& element : item) field(element);
    } else {
      record(item);
    }
  }

  [[nodiscard]] std::string take() { return std::move(bytes_); }

 private:
  void number(Bits value);

  std::string bytes_;
};

/// Throws `UserError` if the bytes are damaged or from another release.
class UnitReader : public UnitCodec<UnitReader> {
 public:
  explicit UnitReader(std::string_view bytes);

  template <class T>
  void field(T& item) {
    if constexpr (UnitNumber<T>) {
      item = static_cast<T>(number());
    } else if constexpr (std::same_as<T, std::string>) {
      const std::size_t size = count();
      item = bytes_.substr(0, size);
      bytes_.remove_prefix(size);
    } else if constexpr (requires { item.begin(); }) {
      item.resize(count());
      for (auto& element : item) field(element);
    } else {
      record(item);
    }
  }

  template <class T>
  T read() {
    T item{};
    field(item);
    return item;
  }
  /// Of things that are still to be read.
  std::size_t count();
  static void require(bool condition);

 private:
  Bits number();

  std::string_view bytes_;
};

}  // namespace heddle::inline support
