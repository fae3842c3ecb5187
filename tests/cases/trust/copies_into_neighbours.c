// A copy that leaves a member array lands in the next member. Clearing several members at once is no such fault.
// CASE: -DFAULT=0 => verified
// CASE: -DFAULT=1 => bug:out-of-bounds
// CASE: -DFAULT=2 => bug:out-of-bounds
// CASE: -DFAULT=3 => bug:out-of-bounds
// CASE: -DFAULT=4 => bug:out-of-bounds
// CASE: -DFAULT=5 => bug:out-of-bounds
// CASE: -DFAULT=6 => bug:out-of-bounds
#include <heddle.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct user {
  char name[8];
  char group[8];
  int scores[4];
  int is_admin;
};
struct message {
  int size;
  char text[2];
};

static struct user guest;

static void copy_whole_members(struct user* user, size_t size) {
  memset(user->name, 0, sizeof user->name + sizeof user->group);
  memset(user->group, 0, (char*)&user->is_admin - user->group);
  memset(user, 0, offsetof(struct user, scores) + size);
  memcpy(&guest, user, offsetof(struct user, scores) + size);
  struct message* message = malloc(sizeof *message + 16);
  strcpy(message->text, "a longer text");
  free(message);
}

int main(void) {
  struct user user = {0};
  unsigned char size;
  heddle_input(size);
  heddle_assume(size <= 4);
  copy_whole_members(&user, size);

  const int scores[5] = {0};
  char copy[16];
  memcpy(user.name + 4, "abcde", size + (FAULT == 1));                              // BUG
  memcpy(user.name + 8, "", size / 8);
  memmove(&user.scores[size], scores, (4 - size + (FAULT == 2)) * sizeof *scores);  // BUG
  memcpy(copy, guest.group, size + 4 + (FAULT == 3));                               // BUG
  strcpy(guest.name, FAULT == 4 ? "12345678" : "1234567");                          // BUG
  strncpy(user.name, "abc", sizeof user.name);
  strcat(user.name, FAULT == 5 ? "defgh" : "defg");                                 // BUG
  snprintf(user.group, sizeof user.group, "%s-%s", user.name, user.name);
  sprintf(user.group, "%s%s", user.name, FAULT == 6 ? "!" : "");                    // BUG
}
