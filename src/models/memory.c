/* The pass itself handles direct calls of memcpy, memmove and memset. */
#include <string.h>
#include <strings.h>

#include "model.h"

/* A comparison branches once for this many bytes. */
enum { bytes_per_branch = 32 };

void* memcpy(void* restrict to, const void* restrict from, size_t size) {
  return __builtin_memcpy(to, from, size);
}
void* memmove(void* to, const void* from, size_t size) { return __builtin_memmove(to, from, size); }
void* memset(void* to, int byte, size_t size) { return __builtin_memset(to, byte, size); }
void* mempcpy(void* restrict to, const void* restrict from, size_t size) {
  return (char*)__builtin_memcpy(to, from, size) + size;
}
void bcopy(const void* from, void* to, size_t size) { __builtin_memmove(to, from, size); }
void bzero(void* to, size_t size) { __builtin_memset(to, 0, size); }
void explicit_bzero(void* to, size_t size) { __builtin_memset(to, 0, size); }

int memcmp(const void* first, const void* second, size_t size) {
  const unsigned char* a = first;
  const unsigned char* b = second;
  int order = 0;
  for (size_t i = 0; i < size; ++i) {
    if (i % bytes_per_branch == 0 && order != 0) {
      /* Both arrays must have all the bytes, and libc may read them. */
      (void)((const volatile unsigned char*)a)[size - 1];
      (void)((const volatile unsigned char*)b)[size - 1];
      break;
    }
    order = (int)heddle_choose(order != 0, order, a[i] - b[i]);
  }
  return order;
}

int bcmp(const void* a, const void* b, size_t size) { return memcmp(a, b, size); }

void* memchr(const void* memory, int byte, size_t size) {
  const unsigned char* bytes = memory;
  for (size_t i = 0; i < size; ++i) {
    if (bytes[i] == (unsigned char)byte) return (void*)(bytes + i);
  }
  return NULL;
}

void* memrchr(const void* memory, int byte, size_t size) {
  const unsigned char* bytes = memory;
  while (size > 0) {
    --size;
    if (bytes[size] == (unsigned char)byte) return (void*)(bytes + size);
  }
  return NULL;
}

void* memccpy(void* restrict to, const void* restrict from, int last, size_t size) {
  const char* found = memchr(from, last, size);
  const size_t length = found != NULL ? (size_t)(found + 1 - (const char*)from) : size;
  char* end = mempcpy(to, from, length);
  return found != NULL ? end : NULL;
}

void* memmem(const void* memory, size_t size, const void* wanted, size_t wanted_size) {
  for (size_t i = 0; wanted_size <= size && i <= size - wanted_size; ++i) {
    if (memcmp((const char*)memory + i, wanted, wanted_size) == 0) return (char*)memory + i;
  }
  return NULL;
}
