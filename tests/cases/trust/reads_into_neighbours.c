// Appending to a member array, or reading into it, can land in the next member. Where the source names the
// array's address, that may be meant. A last member may have any length, also before padding.
// CASE: -DFAULT=0 => verified
// CASE: -DFAULT=1 => bug:out-of-bounds
// CASE: -DFAULT=2 => bug:out-of-bounds
// CASE: -DFAULT=3 => bug:out-of-bounds
// CASE: -DFAULT=4 => bug:out-of-bounds
// CASE: -DFAULT=5 => inconclusive reason:members
// CASE: -DFAULT=6 => bug:out-of-bounds
#include <heddle.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct user {
  char name[8];
  char group[8];
};
struct __attribute__((aligned(16))) message {
  int size;
  char text[4];
};

static void fill_long_message(int size) {
  struct message* message = malloc(sizeof *message + size);
  for (int i = 0; i < size; i++) message->text[i] = 'a';
  free(message);
}

int main(void) {
  fill_long_message(20);
  struct user user = {"alice"};
  size_t room = sizeof user.name;
  strncat(user.name, "_test", 2 + (FAULT == 1));  // BUG

  FILE* file = tmpfile();
  fputs("a line that is longer than all of the calls below read together\n", file);
  rewind(file);
  fgets(user.name, room + (FAULT == 2), file);    // BUG
  fread(user.name, 2, room / 2 + (FAULT == 3), file);  // BUG
  pread(fileno(file), user.name, room + (FAULT == 4), 0);  // BUG
  pread(fileno(file), user.name, sizeof user, 0);
  fgets(user.name, room, stdin);
  fclose(file);

  int id;
  sscanf(FAULT == 6 ? "x 1 abcdefgh" : "x 1 abcdefg", "%*[^ ] %d %8s %8s", &id, user.name, user.name + 4);  // BUG

  const struct user other = {"bob", "staff"};
  memcpy(&user.name, &other, heddle_range(0, FAULT == 5 ? 16 : 8));
}
