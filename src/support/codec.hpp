// The one binary encoding, of work units, worker messages, saved searches and program maps. Nothing in it is
// named or tagged, so a caller writes a format number first, and changes that number when any field changes.
//
//   integer, enum, bool       unsigned LEB128; a negative number is extended to 128 bits first
//   double                    its 64 bits, as an integer
//   string, path              the length, then the bytes
//   optional                  0, or 1 and the value
//   variant                   the index of the alternative, then its value
//   pair, tuple, record       the fields in order
//   vector, list, set, map    the count, then the elements
//   vector<bool>              the count, then eight elements to a byte, the lowest bit first
//
// A record lists its fields once for both directions, in a function beside its type or in a static member:
//
//   void transfer(auto& codec, MaybeConst<Range> auto& range) { codec(range.address, range.size); }
//   static void transfer(auto& codec, auto& range) { codec(range.address, range.size); }
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

namespace heddle::inline support {

/// `Record` when it is decoded, and `const Record` when it is encoded.
template <class T, class Record>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Record>;

namespace codec_detail {

using Number = unsigned __int128;

template <class T>
concept Integer =
    std::is_enum_v<T> || std::integral<T> || std::same_as<T, Number> || std::same_as<T, __int128>;

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
concept Tuple = is_a<T, std::pair> || is_a<T, std::tuple>;

template <class T, class Codec>
concept HasMemberTransfer = requires(Codec& codec, T& item) { T::transfer(codec, item); };

template <class T, class Codec>
concept HasFreeTransfer = requires(Codec& codec, T& item) { transfer(codec, item); };

}  // namespace codec_detail

class Encoder {
 public:
  /// Appends each field.
  void operator()(const auto&... fields) { (write(fields), ...); }

  [[nodiscard]] std::string take() { return std::move(bytes_); }

 private:
  template <class T>
  void write(const T& item) {
    if constexpr (codec_detail::Integer<T>) {
      write_number(static_cast<codec_detail::Number>(item));
    } else if constexpr (std::same_as<T, double>) {
      write_number(std::bit_cast<std::uint64_t>(item));
    } else if constexpr (std::convertible_to<const T&, std::string_view>) {
      write_text(item);
    } else if constexpr (std::same_as<T, std::filesystem::path>) {
      write_text(item.native());
    } else if constexpr (std::same_as<T, std::vector<bool>>) {
      write_bits(item);
    } else if constexpr (codec_detail::is_a<T, std::optional>) {
      write(item.has_value());
      if (item) write(*item);
    } else if constexpr (codec_detail::is_a<T, std::variant>) {
      write(item.index());
      std::visit(*this, item);
    } else if constexpr (codec_detail::Tuple<T>) {
      std::apply(*this, item);
    } else if constexpr (codec_detail::HasMemberTransfer<const T, Encoder>) {
      T::transfer(*this, item);
    } else if constexpr (codec_detail::HasFreeTransfer<const T, Encoder>) {
      transfer(*this, item);
    } else {
      static_assert(requires { item.size(); }, "a record needs a `transfer` function");
      write(item.size());
      for (const auto& element : item) write(element);
    }
  }

  void write_number(codec_detail::Number value);
  void write_text(std::string_view text);
  void write_bits(const std::vector<bool>& bits);

  std::string bytes_;
};

/// Reads what an `Encoder` wrote. It stays within the bytes whatever they hold, but only the caller can check
/// that an enum or an index is in range.
class Decoder {
 public:
  /// Damage throws a `UserError` with `damage_message`. The decoder keeps a view of both arguments.
  Decoder(std::string_view bytes, std::string_view damage_message)
      : bytes_(bytes), damage_message_(damage_message) {}

  /// Overwrites each field.
  void operator()(auto&&... fields) { (read_into(fields), ...); }

  template <class T>
  T read() {
    T item{};
    read_into(item);
    return item;
  }

  /// Reads a count of things that follow, each of which takes at least one byte.
  std::size_t count();
  /// Reports damage unless the condition holds.
  void require(bool condition) const;
  [[nodiscard]] bool at_end() const { return bytes_.empty(); }

 private:
  template <class T>
  void read_into(T& item) {
    if constexpr (codec_detail::Integer<T>) {
      item = static_cast<T>(read_number());
    } else if constexpr (std::same_as<T, double>) {
      item = std::bit_cast<double>(read<std::uint64_t>());
    } else if constexpr (std::same_as<T, std::string> || std::same_as<T, std::string_view> ||
                         std::same_as<T, std::filesystem::path>) {
      item = read_bytes(count());
    } else if constexpr (std::same_as<T, std::vector<bool>>) {
      item = read_bits();
    } else if constexpr (codec_detail::is_a<T, std::optional>) {
      item.reset();
      if (read<bool>()) item = read<typename T::value_type>();
    } else if constexpr (codec_detail::is_a<T, std::variant>) {
      read_alternative(item, read<std::size_t>());
    } else if constexpr (codec_detail::Tuple<T>) {
      std::apply(*this, item);
    } else if constexpr (codec_detail::HasMemberTransfer<T, Decoder>) {
      T::transfer(*this, item);
    } else if constexpr (codec_detail::HasFreeTransfer<T, Decoder>) {
      transfer(*this, item);
    } else if constexpr (requires { typename T::mapped_type; }) {
      read_entries<std::pair<typename T::key_type, typename T::mapped_type>>(item);
    } else if constexpr (requires { typename T::key_type; }) {
      read_entries<typename T::key_type>(item);
    } else {
      static_assert(requires { item.resize(0); }, "a record needs a `transfer` function");
      item.resize(count());
      for (auto& element : item) read_into(element);
    }
  }

  template <class Entry>
  void read_entries(auto& entries) {
    entries.clear();
    for (std::size_t left = count(); left > 0; left--) entries.insert(entries.end(), read<Entry>());
  }

  template <std::size_t Candidate = 0, class Variant>
  void read_alternative(Variant& variant, std::size_t alternative) {
    if constexpr (Candidate == std::variant_size_v<Variant>) {
      require(false);
    } else if (Candidate == alternative) {
      read_into(variant.template emplace<Candidate>());
    } else {
      read_alternative<Candidate + 1>(variant, alternative);
    }
  }

  codec_detail::Number read_number();
  std::string_view read_bytes(std::size_t size);
  std::vector<bool> read_bits();

  std::string_view bytes_;
  std::string_view damage_message_;
};

}  // namespace heddle::inline support
