// Standard output goes to a file while it is redirected, and is printed again once it is restored.
// CASE: => verified
// CASE: -DINPUT => unproved
#include <assert.h>
#include <heddle.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
  int file = fileno(tmpfile());
  int saved = dup(STDOUT_FILENO);
  dup2(file, STDOUT_FILENO);
#ifdef INPUT
  printf("%d", heddle_range(0, 9));
#else
  printf("0");
#endif
  fflush(stdout);
  dup2(saved, STDOUT_FILENO);
  puts("restored");
  fflush(stdout);

  char text[8];
  assert(pread(file, text, sizeof text, 0) == 1);
  assert(text[0] == '0');
}
