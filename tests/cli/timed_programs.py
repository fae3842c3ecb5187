"""Random programs that sleep, time out and have faults, and a brute-force search of what each can do.

The search shares nothing with heddle. It tries each thread that can go on before each instruction, and lets time pass
only when none can.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

# A name and its operands. `lock` and `timed_lock` are followed by a body and an `unlock`.
Instruction = tuple[str, int, int]
Routine = list[Instruction]
Outcome = tuple[int, ...]

BODY = 1
PRELUDE = r"""#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static atomic_int cells[2];
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static sem_t semaphore;
static struct timespec deadlines[8];
#define LOG(value) (log = log * 8 + 1 + (value))

static void run(void *(**routines)(void *), int count, long *logs) {
  sem_init(&semaphore, 0, 0);
  clock_gettime(CLOCK_REALTIME, &deadlines[0]);
  for (int i = 1; i < 8; i++) deadlines[i] = (struct timespec){deadlines[0].tv_sec, deadlines[0].tv_nsec + i * 1000000};
  pthread_t threads[3];
  for (int i = 0; i < count; i++) pthread_create(&threads[i], NULL, routines[i], NULL);
  for (int i = 0; i < count; i++) pthread_join(threads[i], (void **)&logs[i]);
}
"""
SOURCE = {
    "sleep": "usleep({b} * 1000);",
    "load": "LOG(cells[{a}]);",
    "store": "cells[{a}] = {b};",
    "add": "LOG(cells[{a}]++ % 4);",
    "spin": "while (cells[{a}] == 0) {{}}",
    "poll": "while (cells[{a}] == 0) usleep({b} * 1000);",
    "lock": "pthread_mutex_lock(&mutex); {{",
    "timed_lock": "if (LOG(pthread_mutex_timedlock(&mutex, &deadlines[{b}]) == 0) % 8 == 2) {{",
    "unlock": "pthread_mutex_unlock(&mutex); }}",
    "wait": "LOG(pthread_cond_timedwait(&condition, &mutex, &deadlines[{b}]) == 0);",
    "signal": "pthread_cond_signal(&condition);",
    "broadcast": "pthread_cond_broadcast(&condition);",
    "post": "sem_post(&semaphore);",
    "take": "LOG(sem_timedwait(&semaphore, &deadlines[{b}]) == 0);",
    "allocate": "{{ void *block = malloc(1); LOG(block != NULL); free(block); }}",
}
SIMPLE = (["sleep"] * 4 + ["load", "store"] * 2
          + ["add", "spin", "poll", "signal", "broadcast", "post", "take", "allocate"])


def draw(dice: random.Random) -> list[Routine]:
    def instruction(names: list[str]) -> Instruction:
        return dice.choice(names), int(dice.random() < 0.25), dice.randint(1, 3)

    def statement() -> Routine:
        if dice.random() < 0.7:
            return [instruction(SIMPLE)]
        return [instruction(["lock", "timed_lock"]), instruction(SIMPLE + ["wait"] * 8), ("unlock", 0, 0)]

    count = dice.randint(2, 3)
    routines = [[each for _ in range(dice.randint(2, 6 - count)) for each in statement()] for _ in range(count)]
    if dice.random() < 0.15:
        routines[1] = routines[0]
    return routines


@dataclass(frozen=True)
class Thread:
    next: int = 0
    log: int = 0
    # Inside a sleep or a wait: "asleep", "queued", or "woken" or "expired" until it has the mutex again.
    phase: str = ""
    wakes_at: int = 0

    def go_on(self, logged: int | None = None, skipped: int = 0) -> "Thread":
        return Thread(self.next + 1 + skipped, self.log if logged is None else self.log * 8 + 1 + logged)


@dataclass(frozen=True)
class State:
    threads: tuple[Thread, ...]
    faults: int
    now: int = 0
    cells: tuple[int, ...] = (0, 0)
    is_locked: bool = False
    semaphore: int = 0

    def with_thread(self, number: int, thread: Thread) -> "State":
        return replace(self, threads=self.threads[:number] + (thread,) + self.threads[number + 1:])

    def with_cell(self, cell: int, value: int) -> "State":
        return replace(self, cells=self.cells[:cell] + (value,) + self.cells[cell + 1:])

    def waking(self, numbers: list[int]) -> "State":
        threads = (replace(each, phase="woken") if i in numbers else each for i, each in enumerate(self.threads))
        return replace(self, threads=tuple(threads))


def memory_steps(state: State, me: Thread, name: str, cell: int, operand: int) -> Iterator[tuple[State, Thread]]:
    value = state.cells[cell]
    if name == "load":
        yield state, me.go_on(value)
    elif name == "store":
        yield state.with_cell(cell, operand), me.go_on()
    elif name == "add":
        yield state.with_cell(cell, value + 1), me.go_on(value % 4)
    elif name == "allocate":
        yield state, me.go_on(1)
        if state.faults > 0:
            yield replace(state, faults=state.faults - 1), me.go_on(0)
    elif me.phase == "asleep":
        if state.now >= me.wakes_at:
            yield state, me.go_on() if name == "sleep" else Thread(me.next, me.log)
    elif name != "sleep" and value != 0:
        yield state, me.go_on()
    elif name != "spin":
        yield state, replace(me, phase="asleep", wakes_at=state.now + operand)


def steps(state: State, me: Thread, name: str, cell: int, operand: int) -> Iterator[tuple[State, Thread]]:
    is_due = state.now >= operand
    queued = [i for i, each in enumerate(state.threads) if each.phase == "queued"]
    if name in ("lock", "timed_lock"):
        if not state.is_locked:
            yield replace(state, is_locked=True), me.go_on(None if name == "lock" else 1)
        elif name == "timed_lock" and is_due:
            yield state, me.go_on(0, skipped=BODY + 1)
    elif name == "unlock":
        yield replace(state, is_locked=False), me.go_on()
    elif name == "wait":
        if me.phase == "":
            yield replace(state, is_locked=False), replace(me, phase="queued")
        elif me.phase == "queued" and is_due:
            yield state, replace(me, phase="expired")
        elif me.phase != "queued" and not state.is_locked:
            yield replace(state, is_locked=True), me.go_on(int(me.phase == "woken"))
    elif name in ("signal", "broadcast"):
        for woken in [[each] for each in queued] if name == "signal" and queued else [queued]:
            yield state.waking(woken), me.go_on()
    elif name == "post":
        yield replace(state, semaphore=state.semaphore + 1), me.go_on()
    elif name == "take":
        if state.semaphore > 0:
            yield replace(state, semaphore=state.semaphore - 1), me.go_on(1)
        elif is_due:
            yield state, me.go_on(0)
    else:
        yield from memory_steps(state, me, name, cell, operand)


def can_time_help(state: State, me: Thread, name: str, cell: int, operand: int) -> bool:
    if name == "poll":
        return state.cells[cell] != 0
    return name == "sleep" or (state.now < operand and (name in ("timed_lock", "take") or me.phase == "queued"))


def explore(routines: list[Routine], faults: int) -> tuple[set[Outcome], bool]:
    """The threads' logs and the cells at each end, and whether the threads can get stuck."""
    outcomes, can_stick = set(), False
    waiting = [State(tuple(Thread() for _ in routines), faults)]
    seen = set(waiting)
    while waiting:
        state = waiting.pop()
        live = [(i, me, routines[i][me.next]) for i, me in enumerate(state.threads) if me.next < len(routines[i])]
        following = {after.with_thread(i, thread) for i, me, at in live for after, thread in steps(state, me, *at)}
        if not live:
            outcomes.add(tuple(each.log for each in state.threads) + state.cells)
        elif not following and any(can_time_help(state, me, *at) for _, me, at in live):
            following = {replace(state, now=state.now + 1)}
        elif not following:
            can_stick = True
        waiting += following - seen
        seen |= following
    return outcomes, can_stick


def generate(seed: int, faults: int) -> tuple[list[Routine], set[Outcome], bool]:
    """A program with a few outcomes, and what `explore` says of it."""
    dice = random.Random(seed)
    while True:
        routines = draw(dice)
        outcomes, can_stick = explore(routines, faults)
        if 3 <= len(outcomes) <= 40:
            return routines, outcomes, can_stick


def source_of(seed: int, routines: list[Routine], outcomes: set[Outcome]) -> str:
    """The function `program_SEED`. It has a line for each outcome, and fails an assertion on any other."""
    lines = []
    names = [f"routine_{seed}_{routines.index(routine)}" for routine in routines]
    for name, routine in dict(zip(names, routines, strict=True)).items():
        lines += [f"static void *{name}(void *unused) {{", "  long log = 0;"]
        lines += ["  " + SOURCE[what].format(a=a, b=b) for what, a, b in routine]
        lines += ["  return (void *)log;", "}"]
    lines += [f"static int program_{seed}(void) {{", "  long logs[3];",
              f"  run((void *(*[])(void *)){{{', '.join(names)}}}, {len(names)}, logs);"]
    seen = [f"logs[{i}]" for i in range(len(routines))] + ["cells[0]", "cells[1]"]
    for outcome in sorted(outcomes):
        test = " && ".join(f"{what} == {value}" for what, value in zip(seen, outcome, strict=True))
        lines += [f"  if ({test})", f"    return 0;  // outcome of {seed}: {outcome}"]
    return "\n".join(lines + ["  assert(0);", "}", ""])
