// A library branches on the strings that it reads, and on some members of a structure.
// CASE: -DFAULT=0 --check uninitialized-read => verified
// CASE: -DFAULT=1 --check uninitialized-read => bug:uninitialized-read
// CASE: -DFAULT=2 --check uninitialized-read => bug:uninitialized-read
// CASE: -DFAULT=3 --check uninitialized-read => bug:uninitialized-read
// CASE: -DFAULT=4 --check uninitialized-read => bug:uninitialized-read
// CASE: -DFAULT=5 --check uninitialized-read => inconclusive reason:uninitialised
#include <signal.h>
#include <stdio.h>
#include <time.h>

int main(void) {
  struct tm day;
  day.tm_year = 124;
  day.tm_mon = day.tm_mday = day.tm_hour = day.tm_min = day.tm_sec = 1;
  if (FAULT != 1) day.tm_isdst = -1;
  mktime(&day);  // BUG

  struct sigaction action;
  action.sa_handler = SIG_IGN;
  if (FAULT != 2) sigemptyset(&action.sa_mask);
  sigaddset(&action.sa_mask, SIGINT);  // BUG
  if (FAULT != 3) action.sa_flags = 0;
  sigaction(SIGUSR1, &action, NULL);  // BUG

  char text[8];
  if (FAULT != 4) text[0] = 'a';
  text[1] = '\0';
  puts(text);  // BUG

  time_t moment;
  if (FAULT != 5) moment = 0;
  gmtime_r(&moment, &day);
}
