#pragma once

// libstdc++'s own functions. A program that has another C++ library still links.
extern "C" {
[[gnu::weak]] void open_string_stream(void* stream, int mode) __asm__(
    "_ZNSt7__cxx1119basic_ostringstreamIcSt11char_traitsIcESaIcEEC1ESt13_Ios_Openmode");
[[gnu::weak]] void close_string_stream(void* stream) __asm__(
    "_ZNSt7__cxx1119basic_ostringstreamIcSt11char_traitsIcESaIcEED1Ev");
[[gnu::weak]] void write_to_stream(void* stream, const char* bytes, long size) __asm__("_ZNSo5writeEPKcl");
}

namespace heddle::frameworks {

/// The start of a `std::string`, and all of Catch2's `StringRef`.
struct Characters {
  const char* start;
  long size;
};

/// A `std::ostringstream`, for a framework to write a message to. `<sstream>` would make the models slow to
/// build and to link.
class Text {
 public:
  static bool is_available() { return open_string_stream != nullptr; }

  void open() {
    constexpr int for_output = 16;
    open_string_stream(this, for_output);
  }
  void close() { close_string_stream(this); }

  Text& operator<<(Characters text) {
    write_to_stream(this, text.start, text.size);
    return *this;
  }
  Text& operator<<(const char* text) { return *this << Characters{text, length_of(text)}; }

  /// Nothing may be written afterwards.
  const char* finish() {
    write_to_stream(this, "", 1);
    return first_written_;
  }

 private:
  static long length_of(const char* text) { return static_cast<long>(__builtin_strlen(text)); }

  // The stream's table of virtual functions, then that of its `streambuf`, which has three pointers for
  // input.
  [[maybe_unused]] void* before_output_[5];
  const char* first_written_;
  [[maybe_unused]] void* rest_[58];
};

}  // namespace heddle::frameworks
