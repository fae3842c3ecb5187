// A mapping of a file is followed while it is the only way to its bytes, or one thread uses it without inputs.
// CASE: -DACT=lone => verified executions=2
// CASE: -DACT=apart => verified
// CASE: -DACT=both_read_only => verified
// CASE: -DACT=written_beside => verified
// CASE: -DACT=read_beside => unproved
// CASE: -DACT=read_after_unmapping => unproved
// CASE: -DACT=mapped_after_writing => unproved
// CASE: -DACT=made_writable => unproved
#define _GNU_SOURCE
#include <assert.h>
#include <heddle.h>
#include <sys/mman.h>
#include <unistd.h>

enum { page = 4096, writable = PROT_READ | PROT_WRITE };

int file;

char *map(int protection, int offset) { return mmap(NULL, page, protection, MAP_SHARED, file, offset); }

char first_byte(void) {
  char byte;
  pread(file, &byte, 1, 0);
  return byte;
}

void lone(void) {
  char *bytes = map(writable, 0);
  bytes[0] = heddle_range(0, 9);
  if (bytes[0] == 7) munmap(bytes, page);
}

void apart(void) {
  map(writable, 0)[0] = heddle_range(0, 9);
  assert(map(writable, page)[0] == 0);
}

void both_read_only(void) { assert(map(PROT_READ, 0)[0] == map(PROT_READ, 0)[0]); }

void written_beside(void) {
  char *bytes = map(PROT_READ, 0);
  pwrite(file, "x", 1, 0);
  assert(bytes[0] == 'x');
}

void read_beside(void) {
  map(writable, 0)[0] = heddle_range(0, 9);
  assert(first_byte() != 7);
}

void read_after_unmapping(void) {
  char *bytes = map(writable, 0);
  bytes[0] = heddle_range(0, 9);
  munmap(bytes, page);
  assert(first_byte() != 7);
}

void mapped_after_writing(void) {
  char byte = heddle_range(0, 9);
  write(file, &byte, 1);
  assert(map(PROT_READ, 0)[0] != 7);
}

void made_writable(void) {
  char *front = map(PROT_READ, 0), *back = map(PROT_READ, 0);
  mprotect(front, page, writable);
  front[0] = heddle_range(0, 9);
  assert(back[0] != 7);
}

int main(void) {
  file = memfd_create("bytes", 0);
  ftruncate(file, 2 * page);
  ACT();
}
