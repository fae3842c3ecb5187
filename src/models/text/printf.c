/* `snprintf` and its kin, for integers, characters and strings. libc formats real numbers and pointers. */
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "format.h"

/* Counts all that it is given, and keeps what fits before a terminator. */
struct sink {
  char* buffer;
  size_t room;
  size_t length;
};

struct specification {
  int pads_right;
  int pads_with_zeros;
  int is_alternative;
  /* What a number that is not negative starts with: a plus, a space or nothing. */
  char plus;
  int width;
  /* Negative if there is none. */
  int precision;
  unsigned size;
  int is_long_double;
  char letter;
};

static void put(struct sink* sink, const char* text, size_t length) {
  for (size_t i = 0; i < length && sink->length + i + 1 < sink->room; ++i)
    sink->buffer[sink->length + i] = text[i];
  sink->length += length;
}

static void pad(struct sink* sink, char filler, long count) {
  for (; count > 0; --count) put(sink, &filler, 1);
}

static void put_field(struct sink* sink, const struct specification* spec, const char* prefix, long zeros,
                      const char* text, size_t length) {
  const long spaces = spec->width - (long)(strlen(prefix) + zeros + length);
  if (!spec->pads_right) pad(sink, ' ', spaces);
  put(sink, prefix, strlen(prefix));
  pad(sink, '0', zeros);
  put(sink, text, length);
  if (spec->pads_right) pad(sink, ' ', spaces);
}

static long next_integer(va_list* arguments, unsigned size, int is_signed) {
  if (size == sizeof(long)) return va_arg(*arguments, long);
  const int value = va_arg(*arguments, int);
  if (size == sizeof(char)) return is_signed ? (signed char)value : (unsigned char)value;
  if (size == sizeof(short)) return is_signed ? (short)value : (unsigned short)value;
  return is_signed ? (long)value : (long)(unsigned)value;
}

static void put_integer(struct sink* sink, const struct specification* spec, va_list* arguments) {
  const int is_signed = spec->letter == 'd' || spec->letter == 'i';
  const unsigned base = base_of_conversion(spec->letter);
  unsigned long magnitude = next_integer(arguments, spec->size, is_signed);
  char prefix[sizeof "0x"] = "";
  if (is_signed) prefix[0] = spec->plus;
  if (is_signed && (long)magnitude < 0) {
    prefix[0] = '-';
    magnitude = -magnitude;
  }
  if (spec->is_alternative && base == 16 && magnitude != 0) {
    prefix[0] = '0';
    prefix[1] = spec->letter;
  }
  char digits[most_digits];
  const int count = spec->precision == 0 && magnitude == 0 ? 0 : count_digits(magnitude, base);
  write_digits(digits, count, magnitude, base, spec->letter == 'X' ? 'A' : 'a');

  long least = spec->precision;
  if (least < 0 && spec->pads_with_zeros && !spec->pads_right) least = spec->width - (long)strlen(prefix);
  long zeros = least > count ? least - count : 0;
  if (spec->is_alternative && base == 8 && zeros == 0 && (count == 0 || magnitude != 0)) zeros = 1;
  put_field(sink, spec, prefix, zeros, digits, count);
}

static void put_string(struct sink* sink, const struct specification* spec, const char* text) {
  if (text == NULL) {
    __heddle_cannot_follow("a format with too few arguments, or with no string for %s,");
    text = spec->precision < 0 || spec->precision >= (int)strlen("(null)") ? "(null)" : "";
  }
  const size_t length = spec->precision < 0 ? strlen(text) : strnlen(text, spec->precision);
  if (sink->room != 0 && (uintptr_t)sink->buffer - (uintptr_t)text <= length)
    __heddle_cannot_follow("formatting into a string that is also an argument");
  put_field(sink, spec, "", 0, text, length);
}

/* An input among these arguments is a gap. */
static void put_by_library(struct sink* sink, const struct specification* spec, va_list* arguments) {
  char format[sizeof "%-0#+*.*Lf"];
  const char plus[] = {spec->plus, '\0'};
  sprintf(format, "%%%s%s%s%s*.*%s%c", spec->pads_right ? "-" : "", spec->pads_with_zeros ? "0" : "",
          spec->is_alternative ? "#" : "", plus, spec->is_long_double ? "L" : "", spec->letter);
  char* text = NULL;
  int length = 0;
  // NOLINTBEGIN(bugprone-branch-clone): the types differ.
  if (spec->letter == 'p')
    length = asprintf(&text, format, spec->width, spec->precision, va_arg(*arguments, void*));
  else if (spec->is_long_double)
    length = asprintf(&text, format, spec->width, spec->precision, va_arg(*arguments, long double));
  else
    length = asprintf(&text, format, spec->width, spec->precision, va_arg(*arguments, double));
  // NOLINTEND(bugprone-branch-clone)
  if (length < 0) return;
  put(sink, text, length);
  free(text);
}

static void read_flags(const char** format, struct specification* spec) {
  for (;; ++*format) {
    switch (**format) {
      case '-': spec->pads_right = 1; break;
      case '0': spec->pads_with_zeros = 1; break;
      case '#': spec->is_alternative = 1; break;
      case '+': spec->plus = '+'; break;
      case ' ': spec->plus = spec->plus == '+' ? '+' : ' '; break;
      default: return;
    }
  }
}

static struct specification read_specification(const char** format, va_list* arguments) {
  struct specification spec = {.precision = -1};
  read_flags(format, &spec);
  spec.width = skip_character(format, '*') ? va_arg(*arguments, int) : read_count(format);
  if (spec.width < 0) {
    spec.pads_right = 1;
    spec.width = (int)-(unsigned)spec.width;
  }
  if (skip_character(format, '.'))
    spec.precision = skip_character(format, '*') ? va_arg(*arguments, int) : read_count(format);
  spec.is_long_double = **format == 'L';
  spec.size = read_size(format);
  spec.letter = **format;
  ++*format;
  return spec;
}

static void put_conversion(struct sink* sink, const char** format, va_list* arguments) {
  const struct specification spec = read_specification(format, arguments);
  if (spec.letter == '%') {
    put(sink, "%", 1);
  } else if (spec.letter == 'c') {
    const char character = (char)va_arg(*arguments, int);
    put_field(sink, &spec, "", 0, &character, 1);
  } else if (spec.letter == 's') {
    put_string(sink, &spec, va_arg(*arguments, const char*));
  } else if (strchr("diuoxX", spec.letter) != NULL) {
    put_integer(sink, &spec, arguments);
  } else {
    put_by_library(sink, &spec, arguments);
  }
}

/* As glibc does, this uses up the caller's list. */
static int print(char* buffer, size_t room, const char* format, va_list arguments) {
  struct sink sink = {buffer, room, 0};
  while (*format != '\0') {
    const size_t literal = strcspn(format, "%");
    put(&sink, format, literal);
    format += literal;
    if (skip_character(&format, '%')) put_conversion(&sink, &format, (va_list*)arguments);
  }
  if (room != 0) buffer[sink.length < room ? sink.length : room - 1] = '\0';
  return (int)sink.length;
}

static int print_to_new(char** result, const char* format, va_list arguments) {
  va_list copy;
  va_copy(copy, arguments);
  const size_t room = (size_t)print(NULL, 0, format, copy) + 1;
  va_end(copy);
  *result = malloc(room);
  return *result != NULL ? print(*result, room, format, arguments) : -1;
}

#define WITH_ARGUMENTS(call)   \
  va_list arguments;           \
  va_start(arguments, format); \
  const int length = call;     \
  va_end(arguments);           \
  return length;

TEXT_MODEL(int, vsnprintf)(char* buffer, size_t room, const char* format, va_list arguments) {
  return print(buffer, room, format, arguments);
}

TEXT_MODEL(int, vsprintf)(char* buffer, const char* format, va_list arguments) {
  return print(buffer, SIZE_MAX, format, arguments);
}

TEXT_MODEL(int, vasprintf)(char** result, const char* format, va_list arguments) {
  return print_to_new(result, format, arguments);
}

TEXT_MODEL(int, snprintf)(char* buffer, size_t room, const char* format, ...){
    WITH_ARGUMENTS(print(buffer, room, format, arguments))} TEXT_MODEL(int, sprintf)(char* buffer,
                                                                                     const char* format, ...){
    WITH_ARGUMENTS(print(buffer, SIZE_MAX, format,
                         arguments))} TEXT_MODEL(int, asprintf)(char** result, const char* format, ...) {
  WITH_ARGUMENTS(print_to_new(result, format, arguments))
}
