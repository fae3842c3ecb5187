// Every call on a stream uses its format, its buffer object, or memory that the buffer was given.
// CASE: -std=c++20 -DRUN=precision_changes => bug:data-race
// CASE: -std=c++20 -DRUN=manipulator_changes_precision => bug:data-race
// CASE: -std=c++20 -DRUN=both_print => verified
// CASE: -std=c++20 -DRUN=read_while_written => bug:data-race
// CASE: -std=c++20 -DRUN=closed_while_written => bug:data-race
// CASE: -std=c++20 -DRUN=buffer_ends_first => bug:use-after-free
// CASE: -std=c++20 -DRUN=buffer_ends_last => verified
#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <thread>
#include <vector>

void precision_changes() {
  std::thread worker([] { std::cout << 3.14159; });
  std::cout.precision(2);
  worker.join();
}

void manipulator_changes_precision() {
  std::thread worker([] { std::cout << 3.14159; });
  std::cout << std::setprecision(2);
  worker.join();
}

void both_print() {
  std::cout << std::setprecision(2);
  std::thread worker([] { std::cout << 3.14159 << std::endl; });
  std::cout << "pi" << std::endl;
  worker.join();
}

void read_while_written() {
  std::ostringstream log;
  std::thread worker([&] { log << 42; });
  const std::string text = log.str();
  worker.join();
}

void closed_while_written() {
  std::ofstream log("log");
  std::thread worker([&] { log << 42; });
  log.close();
  worker.join();
}

void buffer_ends_first() {
  std::ofstream file;
  std::vector<char> buffer(4096);
  file.rdbuf()->pubsetbuf(buffer.data(), buffer.size());
  file.open("log");
  file << 42;
}

void buffer_ends_last() {
  std::vector<char> buffer(4096);
  std::ofstream file;
  file.rdbuf()->pubsetbuf(buffer.data(), buffer.size());
  file.open("log");
  file << 42 << 43;
}

int main() { RUN(); }
