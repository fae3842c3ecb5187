// A spin lock and a counter in x86 assembly, as lock-free libraries wrote them before C11.
// CASE: => verified
// CASE: -DNO_LOCK => bug:data-race
// CASE: -DUNKNOWN => inconclusive
#include <assert.h>
#include <pthread.h>

static int lock, guarded;
static long tickets, flags;

static void take(void)
{
    for (int busy = 1;;) {
        __asm__ volatile("xchgl %0, %1" : "+q"(busy), "+m"(lock) : : "memory");
        if (!busy)
            return;
        busy = 1;
        __asm__ volatile("rep; nop" ::: "memory");
    }
}

static void *work(void *bit)
{
    long ticket = 1;
    char was_set;
    __asm__ volatile("lock xaddq %1, %0" : "+m"(tickets), "+r"(ticket) : : "memory", "cc");
    __asm__ volatile("lock; btsq %2, %0; setc %1" : "+m"(flags), "=q"(was_set) : "r"((long)bit) : "cc");
    assert(ticket < 2 && !was_set);
#ifndef NO_LOCK
    take();
#endif
    guarded++; // BUG
    __asm__ volatile("movl $0, %0" : "=m"(lock) : : "memory");
    return NULL;
}

int main(void)
{
    pthread_t other;
    pthread_create(&other, NULL, work, (void *)0);
    work((void *)40);
    pthread_join(other, NULL);

    _Bool swapped;
    long seen = 2;
    __asm__ volatile("lock cmpxchgq %3, %0" : "+m"(tickets), "=@ccz"(swapped), "+a"(seen) : "r"(9L) : "memory");
    assert(swapped && tickets == 9 && flags == (1L << 40 | 1));
#ifdef UNKNOWN
    __asm__ volatile("rolq %0" : "+m"(flags));
#endif
    return 0;
}
