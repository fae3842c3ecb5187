// Bug: a task is deleted through a base that has no virtual destructor.
// CASE: => bug:invalid-free
#include <memory>
#include <thread>

struct Task {
  int id = 0;
};
struct Download : Task {
  long bytes[4] = {};
};
int main() {
  std::unique_ptr<Task> task = std::make_unique<Download>();
  std::thread([task = std::move(task)] { task->id = 1; }).join();
}
