#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wchar.h>

#include "model.h"

/* The models do not call each other by their public names, since the program may define some of those. */
static size_t length_within(const char* text, size_t limit) {
  size_t length = 0;
  while (length < limit && text[length] != '\0') ++length;
  return length;
}

static size_t length_of(const char* text) { return length_within(text, SIZE_MAX); }

/* Copies `length` characters and adds a terminator. Returns the terminator's address. */
static char* put(char* to, const char* from, size_t length) {
  __builtin_memcpy(to, from, length);
  to[length] = '\0';
  return to + length;
}

static char* duplicate(const char* text, size_t length) {
  char* copy = malloc(length + 1);
  if (copy != NULL) put(copy, text, length);
  return copy;
}

static int compare(const char* a, const char* b, size_t limit, int ignores_case) {
  for (size_t i = 0; i < limit; ++i) {
    const int x = ignores_case ? to_lower((unsigned char)a[i]) : (unsigned char)a[i];
    const int y = ignores_case ? to_lower((unsigned char)b[i]) : (unsigned char)b[i];
    if ((x != y) | (x == 0)) return x - y;
  }
  return 0;
}

static char* find_or_end(const char* text, char wanted) {
  while ((*text != wanted) & (*text != '\0')) ++text;
  return (char*)text;
}

/* How many characters at the start of `text` are in `set` if `inside`, and otherwise how many are not. */
static size_t span(const char* text, const char* set, int inside) {
  const size_t members = length_of(set);
  for (size_t length = 0;; ++length) {
    int is_member = 0;
    for (size_t i = 0; i < members; ++i) is_member |= text[length] == set[i];
    if ((text[length] == '\0') | (is_member != inside)) return length;
  }
}

static char* find_text(const char* text, const char* wanted, int ignores_case) {
  const size_t wanted_length = length_of(wanted);
  const size_t length = length_of(text);
  for (size_t start = 0; start + wanted_length <= length; ++start) {
    int matches = 1;
    for (size_t i = 0; i < wanted_length; ++i) {
      matches &=
          ignores_case ? to_lower(text[start + i]) == to_lower(wanted[i]) : text[start + i] == wanted[i];
    }
    if (matches) return (char*)text + start;
  }
  return NULL;
}

static char* next_token(char* text, const char* separators, char** rest) {
  if (text == NULL) text = *rest;
  text += span(text, separators, 1);
  char* end = text + span(text, separators, 0);
  if (*end != '\0') {
    *end = '\0';
    ++end;
  }
  *rest = end;
  return end == text ? NULL : text;
}

size_t strlen(const char* text) { return length_of(text); }
size_t strnlen(const char* text, size_t limit) { return length_within(text, limit); }

size_t wcslen(const wchar_t* text) {
  size_t length = 0;
  while (text[length] != L'\0') ++length;
  return length;
}

char* stpcpy(char* restrict to, const char* restrict from) { return put(to, from, length_of(from)); }

char* strcpy(char* restrict to, const char* restrict from) {
  put(to, from, length_of(from));
  return to;
}

char* stpncpy(char* restrict to, const char* restrict from, size_t size) {
  const size_t length = length_within(from, size);
  __builtin_memcpy(to, from, length);
  __builtin_memset(to + length, 0, size - length);
  return to + length;
}

char* strncpy(char* restrict to, const char* restrict from, size_t size) {
  stpncpy(to, from, size);
  return to;
}

char* strcat(char* restrict to, const char* restrict from) {
  put(to + length_of(to), from, length_of(from));
  return to;
}

char* strncat(char* restrict to, const char* restrict from, size_t limit) {
  put(to + length_of(to), from, length_within(from, limit));
  return to;
}

char* strdup(const char* text) { return duplicate(text, length_of(text)); }
char* strndup(const char* text, size_t limit) { return duplicate(text, length_within(text, limit)); }

int strcmp(const char* a, const char* b) { return compare(a, b, SIZE_MAX, 0); }
int strncmp(const char* a, const char* b, size_t limit) { return compare(a, b, limit, 0); }
int strcasecmp(const char* a, const char* b) { return compare(a, b, SIZE_MAX, 1); }
int strncasecmp(const char* a, const char* b, size_t limit) { return compare(a, b, limit, 1); }

char* strchrnul(const char* text, int wanted) { return find_or_end(text, (char)wanted); }

char* strchr(const char* text, int wanted) {
  char* found = find_or_end(text, (char)wanted);
  return *found == (char)wanted ? found : NULL;
}

char* strrchr(const char* text, int wanted) {
  size_t i = length_of(text) + 1;
  while (i > 0) {
    --i;
    if (text[i] == (char)wanted) return (char*)text + i;
  }
  return NULL;
}

char* strstr(const char* text, const char* wanted) { return find_text(text, wanted, 0); }
char* strcasestr(const char* text, const char* wanted) { return find_text(text, wanted, 1); }
size_t strspn(const char* text, const char* set) { return span(text, set, 1); }
size_t strcspn(const char* text, const char* set) { return span(text, set, 0); }

char* strpbrk(const char* text, const char* set) {
  text += span(text, set, 0);
  return *text != '\0' ? (char*)text : NULL;
}

char* strtok_r(char* restrict text, const char* restrict separators, char** restrict rest) {
  return next_token(text, separators, rest);
}

char* strtok(char* restrict text, const char* restrict separators) {
  static char* rest;
  return next_token(text, separators, &rest);
}

char* strsep(char** restrict rest, const char* restrict separators) {
  char* token = *rest;
  if (token == NULL) return NULL;
  char* end = token + span(token, separators, 0);
  *rest = NULL;
  if (*end != '\0') {
    *end = '\0';
    *rest = end + 1;
  }
  return token;
}
