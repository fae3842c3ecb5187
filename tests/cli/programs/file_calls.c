// Makes calls on paths that a seed decides, all inside the working folder, and prints what each gives.
//
// Natively the seed is the argument. Under heddle it is an input, and each line has to be as in the file
// EXPECTED/SEED.
#define _GNU_SOURCE
#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __HEDDLE__
#include <heddle.h>
#endif

enum { calls = 40, text_size = 512 };

static unsigned long long state;
static FILE* expected;
static char top[text_size];

static unsigned draw(unsigned limit) {
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return (state >> 33) % limit;
}

static void say(const char* format, ...) {
  char line[4 * text_size], wanted[sizeof line] = "";
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  fputs(line, stdout);
  if (expected == NULL) return;
  fgets(wanted, sizeof wanted, expected);
  if (strcmp(line, wanted) != 0) printf("natively: %s", wanted);
  assert(strcmp(line, wanted) == 0);
}

/// A path never leaves the top folder: `..` follows a name, and no link's target has dots.
static void draw_path(char* path, int may_have_dots) {
  static const char* const names[] = {"file", "folder", "folder", "link", "inner", "new"};
  path[0] = '\0';
  if (draw(5) == 0) strcat(strcat(path, top), "/");
  strcat(path, names[draw(6)]);
  if (may_have_dots && draw(12) == 0) strcat(strcat(path, "/../"), names[draw(6)]);
  for (int more = draw(8); more > 4; more -= 2) strcat(strcat(path, "/"), names[draw(6)]);
  if (draw(15) == 0) strcat(path, may_have_dots && draw(3) == 0 ? "/." : "/");
}

static void report(const char* call, const char* path, const char* other, long result) {
  say("%s %s %s: %s\n", call, path, other, result < 0 ? strerrorname_np(errno) : "done");
}

static void describe(const char* path, int flags) {
  struct stat status;
  const int result = fstatat(AT_FDCWD, path, &status, flags);
  report("stat", path, "", result);
  if (result == 0 && S_ISREG(status.st_mode))
    say("mode %o, %ld bytes, %lu names\n", status.st_mode, status.st_size, status.st_nlink);
  else if (result == 0)
    say("mode %o\n", status.st_mode);
}

static void open_and_use(int folder, const char* path) {
  static const int ways[] = {O_RDONLY, O_RDWR, O_WRONLY | O_APPEND, O_RDWR | O_TRUNC, O_RDWR | O_NOFOLLOW,
                             O_RDWR | O_CREAT, O_RDWR | O_CREAT | O_TRUNC, O_RDWR | O_CREAT | O_EXCL | O_TRUNC};
  const unsigned way = draw(8);
  const int file = openat(folder, path, ways[way], 0640);
  char text[text_size] = {'0' + way};
  report("open", path, text, file);
  if (file < 0) return;
  report("write", path, "", write(file, text, 1));
  if (pread(file, text, sizeof text - 1, 0) >= 0) say("holds %s\n", text);
  close(file);
}

static void list(const char* path, int is_deep) {
  struct dirent** entries;
  const int count = scandir(path, &entries, NULL, alphasort);
  report("list", path, "", count);
  for (int i = 0; i < count; i++) {
    char inner[2 * text_size];
    snprintf(inner, sizeof inner, "%s/%s", path, entries[i]->d_name);
    say("has %s, of type %d\n", entries[i]->d_name, entries[i]->d_type);
    if (is_deep && entries[i]->d_name[0] != '.') describe(inner, AT_SYMLINK_NOFOLLOW);
    if (is_deep && entries[i]->d_name[0] != '.' && entries[i]->d_type == DT_DIR) list(inner, is_deep);
    free(entries[i]);
  }
  if (count >= 0) free(entries);
}

static void call_once(void) {
  char path[text_size], other[text_size], text[4096] = "";
  draw_path(path, 1);
  draw_path(other, 0);
  switch (draw(18)) {
    case 0: report("mkdir", path, "", mkdir(path, 0750)); break;
    case 1: report("rmdir", path, "", rmdir(path)); break;
    case 2: report("unlink", path, "", unlink(path)); break;
    case 3:
    case 4: report("rename", path, other, rename(path, other)); break;
    case 5: report("symlink", other, path, symlink(other, path)); break;
    case 6: report("link", path, other, link(path, other)); break;
    case 7: report("truncate", path, "", truncate(path, draw(3))); break;
    case 8: report("chmod", path, "", chmod(path, 0700 + draw(8))); break;
    case 9: report("readlink", path, text, readlink(path, text, sizeof text - 1)); break;
    case 10: say("realpath %s: %s\n", path, realpath(path, text) != NULL ? text : "none"); break;
    case 11: describe(path, draw(2) == 0 ? AT_SYMLINK_NOFOLLOW : 0); break;
    case 12: list(path, 0); break;
    case 13: {
      const int result = chdir(other);
      report("chdir", other, getcwd(text, sizeof text), result);
      open_and_use(AT_FDCWD, path);
      report("chdir", top, "", chdir(top));
      break;
    }
    case 14: {
      const int folder = open(other, O_RDONLY | O_DIRECTORY);
      open_and_use(folder, path);
      close(folder);
      break;
    }
    case 15: report("exchange", path, other, renameat2(AT_FDCWD, path, AT_FDCWD, other, RENAME_EXCHANGE)); break;
    default: open_and_use(AT_FDCWD, path);
  }
}

int main(int count, char** arguments) {
#ifdef __HEDDLE__
  const int input = heddle_range(0, SEEDS - 1);
  while (state != (unsigned)input) state++;
  snprintf(top, sizeof top, "%s/%llu", EXPECTED, state);
  expected = fopen(top, "r");
  assert(expected != NULL);
#else
  state = count > 1 ? atoi(arguments[1]) : 0;
#endif
  getcwd(top, sizeof top);
  for (int i = 0; i < calls; i++) call_once();
  list(".", 1);
}
