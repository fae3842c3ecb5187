// Each way to allocate has its own way to release.
// CASE: -DFAULT=0 => verified
// CASE: -DFAULT=1 => bug:invalid-free
// CASE: -DFAULT=2 => bug:invalid-free
// CASE: -DFAULT=3 => bug:invalid-free
// CASE: -DFAULT=4 => bug:invalid-free
#include <cstdlib>
#include <new>

struct alignas(64) Wide {
  char bytes[64];
};

int main() {
  delete new int;
  delete[] new (std::nothrow) int[2];
  delete[] new Wide[2];
  std::free(std::realloc(std::calloc(1, 4), 8));

  int* volatile from_new = new int;
  int* volatile from_malloc = static_cast<int*>(std::malloc(sizeof(int)));
  Wide* volatile wide = new Wide;
  if (FAULT == 1) std::free(from_new);                   // BUG
  if (FAULT == 2) delete from_malloc;                    // BUG
  if (FAULT == 3) delete[] wide;                         // BUG
  if (FAULT == 4) std::free(std::realloc(from_new, 8));  // BUG
  delete from_new;
  std::free(from_malloc);
  delete wide;
}
