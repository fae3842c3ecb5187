// Which threads of a run are shown at first, and the rows that stand for the others' steps.
const MAX_LANES_AT_FIRST = 5;

// The thread that the step creates or joins, in an array, or else an empty one.
function threadsNamedBy(step) {
  const match = /^(?:create|join) thread (\d+)$/.exec(step.action);
  return match ? [Number(match[1])] : [];
}

// In order, with those that were created and never ran.
const threadsOf = (steps) => [...new Set(steps.flatMap((step) => [step.thread, ...threadsNamedBy(step)]))].sort((a, b) => a - b);

const isLifeOfThread = (step) => step.action === "start" || threadsNamedBy(step).length > 0;

// Sets `cause` to the step of another thread that handed this one a value or a lock.
function findCauses(steps) {
  const lastHolders = new Map();
  for (const step of steps) {
    const holders = step.locks.map((lock) => lastHolders.get(lock));
    const candidates = [isLifeOfThread(step) ? undefined : step.source, ...holders];
    step.cause = candidates.find((other) => other && other.thread !== step.thread);
    for (const lock of step.locks) lastHolders.set(lock, step);
  }
}

// In a deadlock of many threads, most only queue behind the few that hold something.
function failingThreads(steps) {
  const failing = steps.filter((step) => step.fails);
  if (failing.length <= MAX_LANES_AT_FIRST) return failing.map((step) => step.thread);
  const holders = failing.filter((step) => step.source).map((step) => step.source.thread);
  return [...holders, ...failing.slice(0, holders.length > 0 ? 1 : MAX_LANES_AT_FIRST).map((step) => step.thread)];
}

// The threads that the finding names. While there is room, also those that were preempted, and those that
// handed something to a thread that is shown, the latest first.
function involvedThreads(steps) {
  const all = new Set(threadsOf(steps));
  if (all.size <= MAX_LANES_AT_FIRST) return all;

  const involved = new Set(failingThreads(steps));
  const addIfRoom = (step) => {
    if (step && involved.size < MAX_LANES_AT_FIRST) involved.add(step.thread);
  };
  for (const step of steps) if (step.isOtherSide) involved.add(step.thread);
  const latestFirst = [...steps].reverse();
  for (const step of latestFirst) {
    if (step.missed) [step, step.missed].forEach(addIfRoom);
    if (step.preempts) addIfRoom(steps[step.index - 1]);
  }
  findCauses(steps);
  for (const step of latestFirst) if (involved.has(step.thread)) addIfRoom(step.cause);
  if (involved.size === 1) addIfRoom(latestFirst.find((step) => !involved.has(step.thread)));
  return involved;
}

// Each row has a `step`, or else stands for `count` steps by or about the `threads` that are not shown.
// Sets each step's `row`.
function foldRows(steps, shown) {
  const rows = [];
  for (const step of steps) {
    const hidden = [step.thread, ...threadsNamedBy(step)].find((thread) => !shown.has(thread));
    step.isFolded = hidden !== undefined;
    if (!step.isFolded) {
      rows.push({ step });
    } else {
      if (!rows.at(-1)?.threads) rows.push({ count: 0, threads: new Set() });
      rows.at(-1).count++;
      rows.at(-1).threads.add(hidden);
    }
    step.row = rows.length - 1;
  }
  return rows;
}
