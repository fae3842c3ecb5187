// Each line of `work` races with itself. A comment marks each line that a report has to name.
#include <array>
#include <memory>
#include <thread>
#include <vector>

namespace jobs {

struct Counted {
  unsigned size_ = 0;
};

struct Queue : Counted {
  std::array<int, 4> slots_{};
  static inline int made = 0;
};

struct Pool {
  virtual ~Pool() = default;
  Queue tasks_;
  std::vector<int> results_;
};

}  // namespace jobs

int main() {
  jobs::Pool pool;
  const auto shared = std::make_shared<jobs::Pool>();  // shared
  const std::unique_ptr<jobs::Pool[]> many(new jobs::Pool[3]);  // many
  std::vector<jobs::Queue> queues(2);  // queues
  pool.results_.reserve(2);
  const auto work = [&] {
    pool.tasks_.size_ = 1;
    shared->tasks_.slots_[2] = 1;
    many[1].tasks_.size_ = 1;
    queues[1].size_ = 1;
    jobs::Queue::made = 1;
    pool.results_.push_back(1);  // push
  };
  std::thread thread(work);
  work();
  thread.join();
}
