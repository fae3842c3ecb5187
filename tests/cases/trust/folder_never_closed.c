// Bug: the block that opendir returns leaks.
// CASE: => bug:leak
#define _GNU_SOURCE
#include <assert.h>
#include <dirent.h>
#include <stddef.h>
#include <sys/stat.h>

static int is_folder(const char *path) { return opendir(path) != NULL; }
int main(void) {
  mkdir("cache", 0700);
  assert(is_folder("cache"));
}
