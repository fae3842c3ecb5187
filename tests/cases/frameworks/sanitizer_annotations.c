// Each annotation excuses the races that it covers, and no other. Both orders of an excused race are searched.
// CASE: => verified assuming:benign assuming:ignored assuming:happens-before
// CASE: -DNEIGHBOUR => bug:data-race
// CASE: -DFALSE_CLAIM => bug:data-race
// CASE: -DLOST_UPDATE => bug:assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

void __tsan_acquire(void *address);
void __tsan_release(void *address);
void __tsan_mutex_pre_lock(void *lock, unsigned flags);
void __tsan_mutex_post_lock(void *lock, unsigned flags, int times);
int __tsan_mutex_pre_unlock(void *lock, unsigned flags);
void __tsan_mutex_post_unlock(void *lock, unsigned flags);
void AnnotateIgnoreReadsBegin(const char *file, int line);
void AnnotateIgnoreReadsEnd(const char *file, int line);
// As in a project's own dynamic_annotations.c.
void AnnotateBenignRaceSized(const char *file, int line, void *address, long size, const char *why) {}

struct {
    int calls, beside;
} figures;
int progress, message, total;
atomic_int is_sent, lock;

static void add(void)
{
    __tsan_mutex_pre_lock(&lock, 0);
    while (atomic_exchange_explicit(&lock, 1, memory_order_relaxed)) {
    }
    __tsan_mutex_post_lock(&lock, 0, 0);
    total++;
    __tsan_mutex_pre_unlock(&lock, 0);
    atomic_store_explicit(&lock, 0, memory_order_relaxed);
    __tsan_mutex_post_unlock(&lock, 0);
}

static void count(void)
{
    figures.calls++;
#ifdef NEIGHBOUR
    figures.beside++; // BUG
#endif
}

static void *work(void *unused)
{
    count();
    progress = 1;
    message = 7;
    __tsan_release(&is_sent);
    atomic_store_explicit(&is_sent, 1, memory_order_relaxed);
    add();
    return unused;
}

int main(void)
{
    pthread_t thread;
    AnnotateBenignRaceSized(__FILE__, __LINE__, &figures.calls, sizeof figures.calls, "rough");
    pthread_create(&thread, NULL, work, NULL);
    count();
    AnnotateIgnoreReadsBegin(__FILE__, __LINE__);
    int seen = progress;
    AnnotateIgnoreReadsEnd(__FILE__, __LINE__);
#ifndef FALSE_CLAIM
    if (atomic_load_explicit(&is_sent, memory_order_relaxed))
#endif
    {
        __tsan_acquire(&is_sent);
        seen += message; // BUG
    }
    add();
    pthread_join(thread, NULL);
#ifdef LOST_UPDATE
    assert(figures.calls == 2); // BUG
#endif
    return seen > 8;
}
