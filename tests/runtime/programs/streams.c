// Branches once on a byte of standard input, of a file and of an argument.
#include <stdio.h>

int main(int count, char **arguments) {
  char line[4], block[2];
  if (!fgets(line, sizeof line, stdin) || fread(block, 1, 2, fopen("data.bin", "r")) != 2) return 100;
  int status = 0;
  if (line[1] == 'a') status += 1;
  if (getchar() == 'b') status += 2;
  if (block[1] == 'c') status += 4;
  if (arguments[count - 1][0] == 'd') status += 8;
  return status;
}
