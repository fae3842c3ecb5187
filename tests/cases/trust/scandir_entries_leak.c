// Bug: the list from scandir is freed, but not its entries.
// CASE: => bug:leak
#define _GNU_SOURCE
#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

int main(void) {
  struct dirent** names;
  mkdir("spool", 0700);
  if (scandir("spool", &names, 0, alphasort) >= 0) free(names);
}
