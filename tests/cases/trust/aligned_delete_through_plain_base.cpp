// Bug: a padded task is deleted through a base that has no virtual destructor.
// CASE: -DVIRTUAL= => bug:invalid-free
// CASE: -DVIRTUAL=virtual => verified
struct alignas(64) Task {
  VIRTUAL ~Task() {}
  int id = 0;
};

struct Download : Task {
  char buffer[200] = {};
};

int main() {
  delete[] new Download[2];
  Task* task = new Download;
  delete task;  // BUG
}
