// A program may build `new` on `malloc`, and leave `delete` and the other forms to the library.
// CASE: => verified
#include <cstdlib>
#include <new>

void* operator new(std::size_t size) { return std::malloc(size); }

int main() {
  delete new int;
  delete[] new int[2];
  delete new (std::nothrow) int;
}
