// A plain field under a lock has to fall to exactly one value, while other threads raise it, and the reader
// is reached through std::async and std::function.
// CASE: --strategy guided -std=c++20 --target {file}:27 => bug:target runs<=1000
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

class pool {
public:
    void borrow()
    {
        std::scoped_lock guard(mutex_);
        free_--;
    }
    void grow()
    {
        std::scoped_lock guard(mutex_);
        free_ += 2;
    }
    int inspect()
    {
        std::scoped_lock guard(mutex_);
        int alarms = 0;
        if (free_ == 3)
            alarms = 1; // BUG
        return alarms;
    }

private:
    std::mutex mutex_;
    int free_ = 40;
};

int main()
{
    pool connections;
    std::function<int()> probe = [&] { return connections.inspect(); };
    std::vector<std::jthread> threads;
    for (int i = 0; i < 10; i++) {
        threads.emplace_back([&] { connections.grow(); });
        threads.emplace_back([&] {
            for (int j = 0; j < 4; j++)
                connections.borrow();
        });
    }
    return std::async(std::launch::async, [&] { return probe(); }).get();
}
