// A status counts as the parent process would see it, however the program ends.
// CASE: -DEND=exit(3) => inconclusive reason:status
// CASE: -DEND=_exit(3) => inconclusive reason:status
// CASE: -DEND=exit(256) => verified
// CASE: -DEND=exit(heddle_range(0,3)) => verified
#include <heddle.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) { END; }
