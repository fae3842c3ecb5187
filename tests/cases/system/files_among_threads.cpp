// Threads that meet only in the file system, which each run finds fresh.
// CASE: -std=c++20 -DACT=check_then_create => bug:assertion
// CASE: -std=c++20 -DACT=create_exclusively => verified
// CASE: -std=c++20 -DACT=read_while_written => bug:assertion
// CASE: -std=c++20 -DACT=publish_by_rename => verified
// CASE: -std=c++20 -DACT=use_filesystem => verified
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cassert>
#include <filesystem>
#include <fstream>
#include <thread>

namespace fs = std::filesystem;

void claim_twice(bool (*claim)()) {
  std::atomic<int> owners = 0;
  std::thread other([&] { owners += claim(); });
  owners += claim();
  other.join();
  assert(owners == 1);  // BUG
}

void check_then_create() {
  claim_twice([] { return access("lock", F_OK) != 0 && close(creat("lock", 0600)) == 0; });
}

void create_exclusively() {
  claim_twice([] { return close(open("lock", O_WRONLY | O_CREAT | O_EXCL, 0600)) == 0; });
}

void read_beside(void (*write)()) {
  std::jthread writer(write);
  std::ifstream file("result");
  int value = 0;
  assert(!file || (file >> value && value == 7));  // BUG
}

void read_while_written() {
  read_beside([] { std::ofstream("result") << 7; });
}

void publish_by_rename() {
  read_beside([] {
    std::ofstream("draft") << 7;
    fs::rename("draft", "result");
  });
}

void use_filesystem() {
  fs::create_directories("a/b");
  std::ofstream("a/b/file") << "text";
  fs::copy("a", "c", fs::copy_options::recursive);
  fs::create_hard_link("c/b/file", "c/twin");
  fs::create_directory_symlink("b", "c/link");
  fs::permissions("c/twin", fs::perms::owner_read);
  assert(fs::file_size("c/link/file") == 4 && fs::equivalent("c/twin", "c/b/file"));
  assert(fs::canonical("c/link") == fs::current_path() / "c/b");
  assert(std::distance(fs::recursive_directory_iterator("c"), {}) == 4);
  const auto time = fs::last_write_time("c/twin") + std::chrono::hours(1);
  fs::last_write_time("c/twin", time);
  assert(fs::last_write_time("c/b/file") == time);
  fs::current_path("a");
  assert(fs::remove_all("../c") == 5 && fs::is_directory(fs::temp_directory_path()));
}

int main() {
  char folder[] = "/tmp/files-XXXXXX";
  assert(mkdtemp(folder) && chdir(folder) == 0);
  ACT();
}
