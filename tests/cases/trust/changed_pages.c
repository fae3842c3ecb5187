// Unmapping, emptying and protecting pages race with the accesses whose result they change.
// CASE: -DACT=unmap_under_reader => bug:data-race
// CASE: -DACT=empty_under_reader => bug:data-race
// CASE: -DACT=replace_under_reader => bug:data-race
// CASE: -DACT=seal_under_writer => bug:data-race
// CASE: -DACT=seal_under_reader => verified
// CASE: -DACT=unmap_other_page => verified
// CASE: -DACT=both_commit => verified
// CASE: -DACT=emptied_input => verified executions=1
// CASE: -DACT=replaced_input => verified executions=1
#include <assert.h>
#include <heddle.h>
#include <pthread.h>
#include <sys/mman.h>

enum { page = 4096, anonymous = MAP_PRIVATE | MAP_ANONYMOUS, open_to_all = PROT_READ | PROT_WRITE };

char *pages;

void *peek(void *unused) { return (void *)(long)pages[0]; }
void *poke(void *unused) { return pages[0] = 1, unused; }
void *unmap(void *at) { return munmap(at, page), at; }
void *empty(void *at) { return madvise(at, page, MADV_DONTNEED), at; }
void *replace(void *at) { return mmap(at, page, open_to_all, anonymous | MAP_FIXED, -1, 0); }
void *seal(void *at) { return mprotect(at, page, PROT_READ), at; }

void *commit_and_write(void *at) {
  mprotect(pages, page, open_to_all);
  *(char *)at = 1;
  return at;
}

void together(void *(*first)(void *), void *(*second)(void *), void *at) {
  pthread_t other;
  pthread_create(&other, NULL, second, at);
  first(pages);
  pthread_join(other, NULL);
}

void unmap_under_reader(void) { together(peek, unmap, pages); }
void empty_under_reader(void) { together(empty, peek, pages); }
void replace_under_reader(void) { together(replace, peek, pages); }
void seal_under_writer(void) { together(poke, seal, pages); }
void seal_under_reader(void) { together(peek, seal, pages); }
void unmap_other_page(void) { together(poke, unmap, pages + page); }

void both_commit(void) {
  mprotect(pages, page, PROT_NONE);
  together(commit_and_write, commit_and_write, pages + 1);
}

// The first value tried is 0, which is also what the new page holds.
void emptied_input(void) {
  pages[0] = heddle_range(0, 9);
  empty(pages);
  assert(pages[0] == 0);
}

void replaced_input(void) {
  pages[0] = heddle_range(0, 9);
  replace(pages);
  assert(pages[0] == 0);
}

int main(void) {
  pages = mmap(NULL, 2 * page, open_to_all, anonymous, -1, 0);
  ACT();
}
