// When malloc fails, a registration returns with the mutex still held.
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

struct format {
    int number;
    struct format *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct format *formats;

static bool register_format(int number)
{
    pthread_mutex_lock(&lock);
    struct format *format = malloc(sizeof *format);
    if (format == NULL)
        return false;
    *format = (struct format){number, formats};
    formats = format;
    pthread_mutex_unlock(&lock);
    return true;
}

int main(void)
{
    register_format(1);
    register_format(2);
}
