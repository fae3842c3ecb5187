// A GoogleTest test of a pool of two threads, which squares numbers.
#include <gtest/gtest.h>

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

constexpr int tasks = 4;

class Pool {
 public:
  explicit Pool(int threads) {
    for (int i = 0; i < threads; i++) threads_.emplace_back([this] { work(); });
  }

  ~Pool() {
    {
      const std::lock_guard lock(mutex_);
      is_closed_ = true;
    }
    has_news_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  std::future<int> submit(std::function<int()> function) {
    std::packaged_task<int()> task(std::move(function));
    std::future<int> result = task.get_future();
    {
      const std::lock_guard lock(mutex_);
      tasks_.push_back(std::move(task));
    }
    has_news_.notify_one();
    return result;
  }

 private:
  void work() {
    for (;;) {
      std::unique_lock lock(mutex_);
      has_news_.wait(lock, [this] { return is_closed_ || !tasks_.empty(); });
      if (tasks_.empty()) return;
      std::packaged_task<int()> task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      task();
    }
  }

  std::mutex mutex_;
  std::condition_variable has_news_;
  std::deque<std::packaged_task<int()>> tasks_;
  bool is_closed_ = false;
  std::vector<std::thread> threads_;
};

TEST(Pool, DoesEachTask) {
  Pool pool(2);
  std::vector<std::future<int>> squares;
  for (int i = 0; i < tasks; i++) squares.push_back(pool.submit([i] { return i * i; }));
  for (int i = 0; i < tasks; i++) EXPECT_EQ(squares[i].get(), i * i);
}
