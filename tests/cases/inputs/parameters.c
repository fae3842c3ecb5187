// Parameters of each kind, however the ABI passes them, in a static function that nothing calls.
// CASE: --entry mixed => bug:assertion
// CASE: --entry sum --array values=3 => verified executions=1
// CASE: --entry sum --array values=2 => bug:out-of-bounds
// CASE: --entry sum => bug:null-dereference
// CASE: --entry sum --ignore null-dereference => inconclusive
// CASE: --entry copy_of => verified
// CASE: --entry locked_payload => verified
// CASE: --entry apply => error
// CASE: --entry summ => error
// CASE: --entry sum --array vales=3 => error
#include <assert.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

struct small { short id; unsigned ready : 1; int level : 5; float ratio; char tag[3]; };
struct large { long words[2][3]; union { int whole; char first; }; };

static struct large mixed(bool flag, struct small small, double real, struct large large, signed char tiny)
{
    if (flag && small.id == -3 && small.ready && small.level == -9 && small.tag[2] == 'x' && small.ratio > 1)
        if (real < -2 && large.words[1][2] == 77 && large.first == 5)
            assert(tiny != -100); // BUG
    return large;
}

unsigned sum(const unsigned *values)
{
    return values[0] + values[1] + values[2]; // BUG
}

int *copy_of(int value)
{
    int *copy = malloc(sizeof *copy);
    *copy = value;
    return copy;
}

struct box { pthread_mutex_t lock; void *payload; };

void *locked_payload(struct box *box)
{
    if (box == NULL)
        return NULL;
    pthread_mutex_lock(&box->lock);
    void *payload = box->payload;
    pthread_mutex_unlock(&box->lock);
    free(box);
    return payload;
}

int apply(int (*function)(int)) { return function(1); }

int main(void) { abort(); }
