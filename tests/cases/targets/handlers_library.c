// The other file of handlers.c.
typedef void handler(int);

int traced;

void ignore(int message) { (void)message; }

static void trace(int message)
{
    if (message % 1000 == 777)
        traced++;
}

void install(handler **slot, int level)
{
    if (level == 613)
        *slot = trace;
    else
        *slot = ignore;
}
