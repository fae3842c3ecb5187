// The failing run beside the source, with links to its turning points.
const MAX_LINKS_AT_FIRST = 8;

function decodeSteps(finding) {
  const steps = finding.steps.map(([thread, action, file, line, source, locks, preempts, fails, missed, isOtherSide], index) =>
    ({ index, thread, action: report.words[action], file, line, source, locks: locks.map((lock) => report.words[lock]),
      preempts, fails, missed, isOtherSide }));
  for (const step of steps) {
    step.source = steps[step.source];
    step.missed = steps[step.missed];
  }
  return steps;
}

// Shows the lines around one place. Those of the `marked` places stand out wherever it is.
function sourcePane(marked) {
  const CONTEXT_LINES = 300;
  const pane = html("div", { class: "pane source" });
  pane.show = ({ file, line }) => {
    const { text } = report.files[file];
    const first = Math.max(0, line - CONTEXT_LINES);
    const failing = new Set(marked.filter((place) => place.file === file).map((place) => place.line));
    const style = (at) => `${failing.has(at) ? "fails" : ""} ${at === line ? "current" : ""}`;
    const rows = text.slice(first, line + CONTEXT_LINES).map((code, i) => sourceLine(code, first + i + 1, style(first + i + 1)));
    refill(pane, html("div", { class: "path" }, placeText({ file, line }) || "no source line"), rows,
      line > 0 && text.length === 0 && html("p", { class: "faint" }, "The report does not hold this file."));
    const row = rows[line - 1 - first];
    if (row) pane.scrollTop = row.offsetTop - pane.clientHeight / 2;
  };
  return pane;
}

function stepStatus(step, count) {
  const stepNumber = (other) => `step ${number(other.index + 1)}`;
  return [`Step ${number(step.index + 1)} of ${number(count)}`, threadName(step.thread), step.action,
    step.locks.length > 0 && `holds ${step.locks.join(", ")}`, step.source && `follows from ${stepNumber(step.source)}`,
    step.missed && `passed over ${stepNumber(step.missed)}`].filter(Boolean).join(" · ");
}

class Interleaving {
  constructor(finding) {
    this.steps = decodeSteps(finding);
    this.marked = this.steps.filter((step) => step.fails || step.isOtherSide);
    this.source = sourcePane(this.marked);
    this.status = html("p", { class: "status", "aria-live": "polite" });
    this.lanes = new Lanes(this.steps, (step) => this.follow(step));
    this.firstThreads = this.lanes.threads;
    this.folding = html("p", { class: "folding" });
    this.element = this.steps.length === 1 ? html("div", {}, html("h3", {}, "Source"), this.source)
      : html("div", {}, html("h3", {}, "Interleaving"), this.links(), this.folding,
        html("div", { class: "split" }, this.lanes.element, this.source), this.status, this.legend());
  }

  // Once the element is in the page.
  open() {
    const failing = this.steps.filter((step) => step.fails && !step.isFolded);
    const pane = this.lanes.element;
    this.follow(failing[0]);
    pane.style.setProperty("--top", `${pane.getBoundingClientRect().top + scrollY}px`);
    // The last is brought into view first, so that as many as possible are.
    this.lanes.select(failing.at(-1));
    this.lanes.select(failing[0]);
    new ResizeObserver(() => {
      this.lanes.measure();
      this.lanes.draw();
    }).observe(pane);
  }

  follow(step) {
    this.source.show(step);
    this.status.textContent = stepStatus(step, this.steps.length);
    const { threads, allThreads } = this.lanes;
    const change = (text, shown) => link(text, () => this.goTo(this.lanes.current, shown));
    refill(this.folding, this.firstThreads.length < allThreads.length && [
      faint(`${threads.length} of ${allThreads.length} threads are shown.`),
      threads.length < allThreads.length && change("Show all", allThreads),
      threads.length > this.firstThreads.length && change("Fold again", this.firstThreads)]);
  }

  goTo(step, threads) {
    this.lanes.select(step);
    if (threads) this.lanes.show(threads);
    this.lanes.element.focus({ preventScroll: true });
    this.lanes.element.scrollIntoView({ block: "nearest" });
  }

  stepLink(text, index) { return link(text, () => this.goTo(this.steps[index])); }

  placeLink(place) {
    return link(placeText(place), () => {
      this.source.show(place);
      this.source.scrollIntoView({ block: "nearest" });
    });
  }

  links() {
    const toStep = (step) => this.stepLink(`${threadName(step.thread)} at ${briefPlace(step) || step.action}`, step.index);
    const row = (style, title, steps) => steps.length > 0 && html("div", { class: `links ${style}` }, faint(title),
      abridged(steps, MAX_LINKS_AT_FIRST, (some) => html("p", {}, some.map(toStep))));
    const preempted = this.steps.filter((step) => this.steps[step.index + 1]?.preempts);
    return [row("failure", "Failure", this.marked), row("preemptions", "Preempted", preempted)];
  }

  legend() {
    const has = (test) => this.steps.some(test);
    const hasStale = has((step) => step.missed);
    return [
      legend([
        ["fails", "the failure"],
        has((step) => step.isOtherSide) && ["other", "its other half"],
        hasStale && ["stale", "a stale step"],
        has((step) => step.locks.length > 0) && ["held", "holds a lock"],
        has((step) => step.preempts) && ["preemption", "preemption"],
        has((step) => step.source) && ["arrow", "from the step that it read, or waited for"],
        hasStale && ["arrow missed", "from the write that it passed over"],
      ].filter(Boolean)),
      html("p", { class: "keys faint" }, "Click a step. Then: ↑ ↓ step · ← → context switch · w back along its arrow" +
        `${hasStale ? " · m to the missed write" : ""} · Home, End`)];
  }
}
