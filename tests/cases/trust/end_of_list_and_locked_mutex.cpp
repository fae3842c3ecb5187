// The end of a list lies inside the list, and destroying a mutex calls no function. Lists in a pool, and mutexes that
// are unlocked in time, are fine.
// CASE: -DFAULT=0 => verified
// CASE: -DFAULT=1 => bug:out-of-bounds
// CASE: -DFAULT=2 => bug:out-of-bounds
// CASE: -DFAULT=3 => bug:sync-misuse
#include <list>
#include <mutex>

/// Its nodes lie side by side in one array.
template <class T>
struct Pool {
  using value_type = T;
  Pool() = default;
  template <class Other>
  Pool(const Pool<Other>&) {}
  T* allocate(std::size_t) {
    alignas(T) static char nodes[8][sizeof(T)];
    static int used;
    return reinterpret_cast<T*>(nodes[used++]);
  }
  void deallocate(T*, std::size_t) {}
  bool operator==(const Pool&) const { return true; }
};

struct Session {
  int users;
  std::mutex mutex;
};

volatile long sink;

int main() {
  // The element is the size, so the two nodes look alike.
  auto* pooled = new std::list<long, Pool<long>>{1};
  sink = pooled->front();
  delete pooled;

  std::list<long> jobs = {3, 1, 2};
  jobs.sort();
  jobs.merge(std::list<long>{4});
  sink = *std::next(jobs.begin(), FAULT == 1 ? 4 : 3);  // BUG
  jobs.resize(FAULT == 2 ? 0 : 1);
  sink = jobs.front();  // BUG

  auto* session = new Session;
  session->mutex.lock();
  if (FAULT != 3) session->mutex.unlock();
  delete session;  // BUG
}
