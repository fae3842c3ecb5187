"use strict";
const report = JSON.parse(document.getElementById("data").textContent);

// Children that are strings become text nodes, never markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const number = (n) => n.toLocaleString("en");
const threadName = (thread) => (thread === 0 ? "main" : `thread ${thread}`);
const placeText = (file, line) => (line ? `${report.files[file].path}:${line}` : "");
const cut = (text, length) => (text.length > length ? text.slice(0, length - 1) + "…" : text);
const clamp = (x, low, high) => Math.max(low, Math.min(x, high));
// Sizes are in pixels.
const CHARACTER_WIDTH = 7.25;
const CORNER_RADIUS = 4;

const listing = (title, items) =>
  items.length > 0 && [html("h3", {}, title), html("ul", {}, items.map((item) => html("li", {}, item)))];

const sourceLine = (text, line, style, margin) =>
  html("div", { class: `line ${style}` }, html("span", {}, String(line)), margin, text);

// Shows the lines around one place.
function sourcePane() {
  const CONTEXT_LINES = 300;
  const pane = html("div", { class: "pane source" });
  pane.show = (file, line, style) => {
    const text = report.files[file].text;
    const first = Math.max(0, line - CONTEXT_LINES);
    const rows = text.slice(first, line + CONTEXT_LINES).map((code, i) =>
      sourceLine(code, first + i + 1, first + i + 1 === line ? style : ""));
    pane.replaceChildren(html("div", { class: "path" }, placeText(file, line) || "no source line"), ...rows);
    const row = rows[line - 1 - first];
    if (row) pane.scrollTop = row.offsetTop - pane.clientHeight / 2;
  };
  return pane;
}

// One lane for each thread, with time running down. Only the rows in view are drawn, so a run can be long.
class Lanes {
  static ROW = 26;
  static HEAD = 28;
  static GUTTER = 62;
  static MIN_WIDTH = 170;
  static MAX_WIDTH = 340;
  // Around all the rows; between a lane's edge and a step's box; and from the top of a row to its text.
  static PADDING = 4;
  static INSET = 14;
  static BASELINE = 17;
  // An arrow from far above starts here.
  static ABOVE_VIEW = -200;

  constructor(finding, onSelect) {
    this.steps = finding.steps.map(([thread, action, file, line, source, locks, preempts, fails, missed]) =>
      ({ thread, action: report.words[action], file, line, source, locks: report.words[locks], preempts, fails, missed }));
    this.threads = [...new Set(this.steps.map((step) => step.thread))].sort((a, b) => a - b);
    this.stepsOf = this.threads.map(() => []);
    const laneOf = new Map(this.threads.map((thread, lane) => [thread, lane]));
    this.steps.forEach((step, row) => {
      step.lane = laneOf.get(step.thread);
      this.stepsOf[step.lane].push(row);
    });
    this.onSelect = onSelect;
    this.picture = svg("svg", { onclick: (event) => this.select(this.rowAt(event.clientY)) });
    this.sheet = html("div", {}, this.picture);
    this.element = html("div", { class: "pane lanes", tabindex: 0, onscroll: () => this.draw() }, this.sheet);
  }

  get laneWidth() {
    return clamp((this.element.clientWidth - Lanes.GUTTER) / this.threads.length, Lanes.MIN_WIDTH, Lanes.MAX_WIDTH);
  }
  x(lane) { return Lanes.GUTTER + lane * this.laneWidth - this.element.scrollLeft; }
  y(row) { return Lanes.HEAD + Lanes.PADDING + row * Lanes.ROW - this.element.scrollTop; }
  rowAt(clientY) { return Math.floor((clientY - this.picture.getBoundingClientRect().top - this.y(0)) / Lanes.ROW); }

  // The position in `rows` of the first that is not before `row`.
  static lowerBound(rows, row) {
    let [low, high] = [0, rows.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (rows[middle] < row) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  select(row) {
    this.current = clamp(row, 0, this.steps.length - 1);
    const step = this.steps[this.current];
    const pane = this.element;
    const height = Lanes.HEAD + 2 * Lanes.PADDING + this.steps.length * Lanes.ROW;
    this.sheet.style.height = `${Math.max(height, pane.clientHeight)}px`;
    this.sheet.style.width = `${Math.floor(Lanes.GUTTER + this.threads.length * this.laneWidth)}px`;
    const [x, y] = [this.x(step.lane), this.y(this.current)];
    pane.scrollTop += y - clamp(y, Lanes.HEAD + 2 * Lanes.ROW, pane.clientHeight - 3 * Lanes.ROW);
    pane.scrollLeft += x - clamp(x, Lanes.GUTTER, pane.clientWidth - this.laneWidth);
    this.draw();
    this.onSelect(step, this.current, this.steps.length);
  }

  // The row that a key leads to, or undefined for any other key.
  rowFor(key) {
    const step = this.steps[this.current];
    const turnEdge = (direction) => {
      let row = this.current;
      while (this.steps[row]?.thread === step.thread) row += direction;
      return row;
    };
    switch (key) {
      case "ArrowDown": case "j": return this.current + 1;
      case "ArrowUp": case "k": return this.current - 1;
      case "ArrowRight": case "l": return turnEdge(1);
      case "ArrowLeft": case "h": return turnEdge(-1);
      case "w": return step.source < 0 ? this.current : step.source;
      case "m": return step.missed < 0 ? this.current : step.missed;
      case "Home": return 0;
      case "End": return this.steps.length - 1;
      default: return undefined;
    }
  }

  drawStep(row) {
    const step = this.steps[row];
    const [x, y, width] = [this.x(step.lane) + Lanes.INSET, this.y(row), this.laneWidth - 2 * Lanes.INSET];
    const line = step.line ? `:${step.line}` : "";
    const style = `box ${step.fails ? "fails" : ""} ${step.missed < 0 ? "" : "stale"} ${row === this.current ? "current" : ""}`;
    const action = cut(step.action, Math.floor((width - 16) / CHARACTER_WIDTH) - line.length);
    return svg("g", { class: "step" },
      svg("title", {}, `${step.action}\n${placeText(step.file, step.line)}`),
      step.preempts && svg("line", { class: "preemption", x1: 0, x2: "100%", y1: y, y2: y }),
      svg("rect", { class: style, x, y: y + 3, width, height: Lanes.ROW - 6, rx: CORNER_RADIUS }),
      svg("text", { x: x + 6, y: y + Lanes.BASELINE }, action),
      svg("text", { class: "faint", x: x + width - 5, y: y + Lanes.BASELINE, "text-anchor": "end" }, line));
  }

  drawArrow(from, row, style) {
    const step = this.steps[row];
    const source = this.steps[from];
    if (!source || source.lane === step.lane) return null;
    const rightward = source.lane < step.lane;
    const edge = (lane, right) => this.x(lane) + (right ? this.laneWidth - Lanes.INSET : Lanes.INSET);
    const [x1, y1] = [edge(source.lane, rightward), Math.max(this.y(from), Lanes.ABOVE_VIEW) + Lanes.ROW / 2];
    const [x2, y2] = [edge(step.lane, !rightward), this.y(row) + Lanes.ROW / 2];
    const bend = x1 + (rightward ? 10 : -10);
    return svg("path", { class: `arrow ${style} ${row === this.current ? "current" : ""}`, d: `M${x1} ${y1}H${bend}V${y2}H${x2}` });
  }

  // A bar beside each stretch in which the thread holds a lock.
  drawLocks(lane, first, end) {
    const rows = this.stepsOf[lane];
    const bars = [];
    // Bars start in the middle of a row, so this ends one just inside the last row.
    const endOfRun = this.steps.length - 0.6;
    for (let i = Math.max(0, Lanes.lowerBound(rows, first) - 1); i < rows.length && rows[i] < end; i++) {
      const locks = this.steps[rows[i]].locks;
      if (!locks) continue;
      const top = Math.max(rows[i], first - 1);
      const bottom = Math.min(rows[i + 1] ?? endOfRun, end);
      const [x, y, height] = [this.x(lane) + Lanes.INSET / 2, this.y(top + 0.5), (bottom - top) * Lanes.ROW];
      bars.push(svg("rect", { class: "held", x, y, width: 4, height }, svg("title", {}, `holds ${locks}`)));
    }
    return bars;
  }

  drawRowNumber(row) {
    const [x, y] = [Lanes.GUTTER - 2 * Lanes.PADDING, this.y(row) + Lanes.BASELINE];
    return svg("text", { class: "faint", x, y, "text-anchor": "end" }, String(row + 1));
  }

  draw() {
    const { clientWidth: width, clientHeight: height, scrollTop } = this.element;
    const first = Math.floor(scrollTop / Lanes.ROW);
    const end = Math.min(this.steps.length, first + Math.ceil(height / Lanes.ROW) + 1);
    const rows = Array.from({ length: end - first }, (_, i) => first + i);
    const lanes = [...this.threads.keys()].filter((lane) => this.x(lane + 1) > 0 && this.x(lane) < width);
    this.picture.replaceChildren();
    fill(this.picture, { width, height }, [
      lanes.map((lane) => lane % 2 === 1 && svg("rect", { class: "stripe", x: this.x(lane), width: this.laneWidth, height })),
      svg("rect", { class: "row", y: this.y(this.current), width, height: Lanes.ROW }),
      lanes.map((lane) => this.drawLocks(lane, first, end)),
      rows.map((row) => this.drawArrow(this.steps[row].source, row, "")),
      rows.map((row) => this.drawArrow(this.steps[row].missed, row, "missed")),
      rows.map((row) => this.drawStep(row)),
      svg("rect", { class: "head", x: -1, width: Lanes.GUTTER, height }),
      rows.map((row) => this.drawRowNumber(row)),
      svg("rect", { class: "head", x: -1, y: -1, width: width + 2, height: Lanes.HEAD }),
      lanes.map((lane) => svg("text", { class: "name", x: this.x(lane) + 20, y: 18 }, threadName(this.threads[lane]))),
    ]);
  }
}

// The inputs as the first box, and each object in the column of its distance from them.
function heapPicture(finding) {
  const ROW = 20;
  const COLUMN_GAP = 70;
  const BOX_GAP = 30;
  const MAX_LABEL = 40;
  const boxes = finding.objects.map((object) => ({ title: `${object.name}: ${object.type}`, fields: object.fields }));
  const queue = [{ title: "inputs", fields: finding.inputs, column: 0 }];
  const place = (box, column) => {
    if (!box || box.column !== undefined) return;
    box.column = column;
    queue.push(box);
  };
  for (const box of queue) {
    for (const field of box.fields) place(boxes[field.target], box.column + 1);
  }
  for (const box of boxes) place(box, 1);

  const label = (field) => cut(field.name ? `${field.name} = ${field.value}` : field.value, MAX_LABEL);
  const longest = Math.max(...queue.flatMap((box) => [cut(box.title, MAX_LABEL), ...box.fields.map(label)]).map((text) => text.length));
  const width = longest * CHARACTER_WIDTH + 18;
  // How far down each column is taken.
  const filled = [];
  for (const box of queue) {
    box.x = 2 + box.column * (width + COLUMN_GAP);
    box.y = filled[box.column] ?? 26;
    box.height = (box.fields.length + 1) * ROW + 6;
    filled[box.column] = box.y + box.height + BOX_GAP;
  }
  const arrow = (box, field, i) => {
    const to = boxes[field.target];
    if (!to) return null;
    const [x, y] = [box.x + width, box.y + (i + 1.5) * ROW + 2];
    // An arrow that leads back goes round the boxes, at a distance that varies so that arrows stay apart.
    const lane = x + 12 + (i % 5) * 7;
    const path = to.column > box.column ? `C${x + 40} ${y} ${to.x - 40} ${to.y + 10} ${to.x} ${to.y + 10}`
      : `H${lane}V${to.y - 12 - (i % 3) * 5}H${to.x + width - 20 - (i % 5) * 10}V${to.y}`;
    return svg("path", { class: "arrow", d: `M${x} ${y}${path}` });
  };
  return html("div", { class: "heap" }, svg("svg", { width: filled.length * (width + COLUMN_GAP), height: Math.max(...filled) - 20 },
    queue.map((box) => box.fields.map((field, i) => arrow(box, field, i))),
    queue.map((box) => svg("g", { class: "object" },
      svg("rect", { class: "box", x: box.x, y: box.y, width, height: box.height, rx: CORNER_RADIUS }),
      svg("rect", { class: "head", x: box.x, y: box.y, width, height: ROW, rx: CORNER_RADIUS }),
      svg("text", { class: "name", x: box.x + 8, y: box.y + 14 }, cut(box.title, MAX_LABEL)),
      box.fields.map((field, i) => svg("text", { x: box.x + 8, y: box.y + (i + 1) * ROW + 16 }, label(field)))))));
}

// The lanes of the finding that is shown.
let lanes = null;

// Which steps were stale, and which orders would rule the run out.
function weakMemory({ stale, title, changes }, source) {
  if (stale.length === 0 && changes.length === 0) return null;
  const stepLink = ({ text, row }) => (row < 0 ? text : html("button", { onclick: () => lanes.select(row) }, text));
  const change = ({ file, line, text }) => html("li", {},
    html("button", { onclick: () => source.show(file, line, "current") }, placeText(file, line)), " ", html("code", {}, text));
  return [html("h3", {}, "Weak memory"), html("div", { class: "weak" },
    stale.map((lines) => lines.map((line, i) => html("p", { class: i === 0 ? "" : "caller" }, stepLink(line)))),
    changes.length > 0 && [html("p", {}, `${title}:`), html("ul", {}, changes.map(change))])];
}

function showFinding(finding, into) {
  const source = sourcePane();
  const status = html("p", { class: "status", "aria-live": "polite" });
  lanes = new Lanes(finding, (step, row, rows) => {
    source.show(step.file, step.line, step.fails ? "fails" : "current");
    status.textContent = `Step ${number(row + 1)} of ${number(rows)} · ${threadName(step.thread)} · ${step.action}` +
      (step.locks ? ` · holds ${step.locks}` : "") + (step.source < 0 ? "" : ` · follows from step ${number(step.source + 1)}`) +
      (step.missed < 0 ? "" : ` · passed over step ${number(step.missed + 1)}`);
  });
  const frameLink = (frame) => [
    html("button", { onclick: () => source.show(frame.file, frame.line, "fails") }, placeText(frame.file, frame.line)),
    frame.function && ` in ${frame.function}`];
  const stack = ({ title, frames }) => [
    html("p", {}, `${title}, at `, frameLink(frames[0])),
    frames.slice(1).map((frame) => html("p", { class: "caller faint" }, "called from ", frameLink(frame)))];
  const inputs = finding.objects.length > 0 ? heapPicture(finding)
    : html("pre", {}, finding.inputs.map((input) => `${input.name} = ${input.value}`).join("\n"));
  const hasStale = finding.weakMemory.stale.length > 0;
  into.replaceChildren();
  fill(into, {}, [
    html("h2", {}, html("span", { class: "badge bug" }, finding.kind), finding.test && `${finding.test}: `, finding.message),
    html("div", { class: "stacks" }, finding.stacks.map(stack)),
    html("p", { class: "faint" }, "In the folder of this report: ", html("code", {}, `heddle replay ${finding.witness}`)),
    finding.inputs.length > 0 && [html("h3", {}, "Inputs"), inputs],
    weakMemory(finding.weakMemory, source),
    finding.timing.length > 0 && [html("h3", {}, "Timing"), html("p", {}, finding.timing.join(" "))],
    html("h3", {}, "Interleaving ", html("span", { class: "faint" },
      `↑ ↓ step · ← → context switch · w to the write that was read${hasStale ? " · m to the one missed" : ""} · Home, End`)),
    html("div", { class: "split" }, lanes.element, source),
    status,
    html("p", { class: "faint" }, "An arrow leads from a write to a read that saw it, or from what let a thread go on. " +
      "A bar marks a lock held, and a dashed line a preemption." +
      (hasStale ? " A dotted arrow leads from a write to a step that passed over it." : "")),
    finding.output && [html("h3", {}, "Output"), html("pre", { class: "output" }, finding.output)],
  ]);
  lanes.select(lanes.steps.findIndex((step) => step.fails));
}

function showFindings() {
  const section = html("section");
  const buttons = report.findings.map((finding, i) => {
    const frame = finding.stacks[0]?.frames[0];
    return html("button", { onclick: () => choose(i) }, `${finding.kind} ${frame ? placeText(frame.file, frame.line) : ""}`);
  });
  function choose(chosen) {
    buttons.forEach((button, i) => button.setAttribute("aria-current", i === chosen));
    showFinding(report.findings[chosen], section);
  }
  fill(document.body, {}, [buttons.length > 1 && html("nav", {}, buttons), section]);
  choose(0);
  addEventListener("resize", () => lanes.select(lanes.current));
  addEventListener("keydown", (event) => {
    const { top, bottom } = lanes.element.getBoundingClientRect();
    const row = lanes.rowFor(event.key);
    const hasModifier = event.ctrlKey || event.altKey || event.metaKey;
    const isInView = bottom >= 0 && top <= innerHeight;
    if (row === undefined || hasModifier || !isInView) return;
    event.preventDefault();
    lanes.select(row);
  });
}

function coverageChart({ history, branches }) {
  const [left, top, width, height] = [56, 12, 560, 120];
  const end = Math.max(report.seconds, history.at(-1)[0], 1e-6);
  const x = (seconds) => left + (seconds / end) * width;
  const y = (covered) => top + height * (1 - covered / branches);
  const label = (at, anchor, text) => svg("text", { class: "faint", x: at[0], y: at[1], "text-anchor": anchor }, text);
  const curve = history.map(([seconds, covered]) => `H${x(seconds)}V${y(covered)}`).join("");
  return svg("svg", { width: left + width + 10, height: top + height + 24, role: "img", "aria-label": "branches covered over time" },
    svg("path", { class: "axis", fill: "none", d: `M${x(end)} ${y(branches)}H${left}V${y(0)}H${x(end)}` }),
    svg("path", { class: "curve", d: `M${left} ${y(0)}${curve}H${x(end)}` }),
    label([left - 8, y(branches) + 4], "end", number(branches)), label([left - 8, y(0) + 4], "end", "0"),
    label([x(end / 2), y(0) + 18], "middle", "branches covered over time"),
    label([x(end), y(0) + 18], "end", `${Number(end.toPrecision(2))} s`));
}

// The source is laid out only once it is opened.
function coveredFile({ file, lines, conditionals }, open) {
  const ran = new Map(lines);
  const sides = new Map();
  let [allTaken, all] = [0, 0];
  for (const [line, taken, total] of conditionals) {
    const [takenBefore, totalBefore] = sides.get(line) ?? [0, 0];
    sides.set(line, [takenBefore + taken, totalBefore + total]);
    allTaken += taken;
    all += total;
  }
  const row = (code, i) => {
    const [taken, total] = sides.get(i + 1) ?? [0, 0];
    let style = "";
    if (ran.has(i + 1)) style = "missed";
    if (ran.get(i + 1)) style = taken < total ? "partial" : "ran";
    return sourceLine(code, i + 1, style, html("span", {}, total ? `${taken}/${total}` : ""));
  };
  const layOut = () => {
    const isLaidOut = details.childElementCount > 1;
    if (!isLaidOut) details.append(html("div", { class: "source" }, report.files[file].text.map(row)));
  };
  const details = html("details", { ontoggle: layOut }, html("summary", {}, report.files[file].path,
    html("span", { class: "faint" }, ` · ${allTaken} of ${all} branches`)));
  details.open = open;
  if (open) layOut();
  return details;
}

function showReport() {
  const { verdict, coverage, stats } = report;
  document.title = `${verdict}: ${report.subject} · heddle`;
  fill(document.body, {}, [
    svg("svg", { width: 0, height: 0, style: "position: absolute" },
      svg("marker", { id: "tip", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse", orient: "auto" },
        svg("path", { d: "M0 0L8 4L0 8Z" }))),
    html("h1", {}, html("span", { class: `badge ${verdict}` }, verdict), report.subject),
    html("p", { class: "faint" }, `Strategy ${report.strategy} · runs: ${number(stats.runs ?? 0)} · ` +
      `${report.seconds.toFixed(2)} s · findings: ${report.findings.length}`),
    verdict === "inconclusive" && listing("No finding, but not everything was ruled out", report.reasons),
    verdict === "verified" && listing("No input and no schedule leads to a finding, assuming", report.assumptions),
    listing("Notes", report.notes),
  ]);
  if (report.findings.length > 0) showFindings();
  fill(document.body, {}, [
    report.tests.length > 0 && [html("h2", {}, "Tests"), html("table", {}, report.tests.map((test) => html("tr", {},
      html("td", {}, html("span", { class: `badge ${test.verdict}` }, test.verdict)), html("td", {}, test.name),
      html("td", { class: "faint" }, `runs: ${number(test.runs)}`))))],
    report.targets.length > 0 && [html("h2", {}, "Targets"), report.targets.map((target) => target.trace.length === 0
      ? html("p", {}, target.summary)
      : html("details", {}, html("summary", {}, target.summary), listing("Abstract trace", target.trace),
        listing("Refinements", target.refinements)))],
    html("h2", {}, "Coverage ", html("span", { class: "faint" }, `${coverage.covered} of ${coverage.branches} branches`)),
    coverage.history.length > 0 && coverageChart(coverage),
    coverage.files.map((file) => coveredFile(file, coverage.files.length === 1)),
    html("h2", {}, "Statistics"),
    html("table", {}, Object.entries(stats).map(([name, value]) =>
      html("tr", {}, html("td", {}, name.replaceAll("_", " ")), html("td", {}, number(value))))),
  ]);
}

showReport();
