// An exception from `new` leaves the count ahead of the list. Other faults are handled.
// CASE: => verified assuming:faults
// CASE: --faults 1 => bug:assertion
// CASE: --faults 1 --strategy sample => bug:assertion
// CASE: --faults 1 --strategy egt => bug:assertion
// CASE: --faults 1 --strategy interference => bug:assertion
// CASE: --faults 2 --fault io --fault reuse => verified assuming:reuse
// CASE: --faults 2 -DFIXED => verified
#include <cassert>
#include <list>
#include <mutex>
#include <new>
#include <system_error>
#include <thread>

std::mutex mutex;
std::list<int> items;
std::size_t count;

void add()
try {
    std::lock_guard guard(mutex);
#ifdef FIXED
    items.push_back(1);
    count++;
#else
    count++;
    items.push_back(1);
#endif
} catch (const std::bad_alloc &) {
}

int main()
{
    try {
        std::thread other(add);
        add();
        other.join();
    } catch (const std::bad_alloc &) {
    } catch (const std::system_error &) {
    }
    assert(items.size() == count); // BUG
}
