// A line for each thread, with time running down, and each step as a box on its thread's line. A row has one step,
// so a box may reach over the lines to its right, and no label has to be cut. Only the rows in view are drawn, so
// a run can be long.
class Lanes {
  static ROW = 26;
  static HEAD = 28;
  // Around all the rows; between the edge of a box and its text; and from the top of a row to its text.
  static PADDING = 4;
  static INSET = 7;
  static BASELINE = 17;
  // From the row numbers to the first line, and between the boxes of two lanes where there is room.
  static MARGIN = 18;
  static GAP = 30;
  static MIN_PITCH = 36;
  // An arrow runs down this far to the left of its thread's line.
  static ARROW_OFFSET = 9;
  // An arrow from far above starts here.
  static ABOVE_VIEW = -200;

  static lineText = (step) => (step.line ? ` :${step.line}` : "");
  static labelWidth = (step) => textWidth(step.action + Lanes.lineText(step)) + 2 * Lanes.INSET;

  // `onChange` is called when another step is selected, or other threads are shown.
  constructor(steps, onChange) {
    this.steps = steps;
    this.onChange = onChange;
    this.allThreads = threadsOf(steps);
    this.gutter = textWidth(String(steps.length)) + 4 * Lanes.PADDING;
    this.picture = svg("svg", { onclick: (event) => this.click(event) });
    this.sheet = html("div", {}, this.picture);
    this.element = html("div", {
      class: "pane lanes", tabindex: 0, role: "group", "aria-label": "interleaving",
      onscroll: () => this.draw(), onkeydown: (event) => this.press(event),
    }, this.sheet);
    this.arrange(involvedThreads(steps));
  }

  arrange(shown) {
    this.threads = this.allThreads.filter((thread) => shown.has(thread));
    this.rows = foldRows(this.steps, shown);
    this.lanes = new Map(this.threads.map((thread, position) => [thread, { position, steps: [] }]));
    for (const { step } of this.rows) if (step) this.lanes.get(step.thread).steps.push(step);
    for (const [thread, lane] of this.lanes) {
      lane.width = Math.max(textWidth(threadName(thread)), largest(lane.steps.map(Lanes.labelWidth)));
    }
  }

  show(threads) {
    this.arrange(new Set(threads));
    this.select(this.current.isFolded ? this.steps.findLast((step) => !step.isFolded) : this.current);
  }

  // Lanes move closer together until the longest label of each fits the pane.
  measure() {
    this.sheet.style.height = `${Lanes.HEAD + 2 * Lanes.PADDING + this.rows.length * Lanes.ROW}px`;
    const lanes = [...this.lanes.values()];
    const start = this.gutter + Lanes.MARGIN;
    const room = this.element.clientWidth - start - Lanes.PADDING;
    const roomy = largest(lanes.map((lane) => lane.width)) + Lanes.GAP;
    const fitting = lanes.slice(1).map((lane) => (room - lane.width) / lane.position);
    this.pitch = Math.floor(Math.max(Lanes.MIN_PITCH, Math.min(roomy, ...fitting)));
    const width = start + largest(lanes.map((lane) => lane.position * this.pitch + lane.width)) + Lanes.PADDING;
    this.sheet.style.width = `${Math.floor(width)}px`;
  }

  x(thread) { return this.gutter + Lanes.MARGIN + this.lanes.get(thread).position * this.pitch - this.element.scrollLeft; }
  y(row) { return Lanes.HEAD + Lanes.PADDING + row * Lanes.ROW - this.element.scrollTop; }
  boxWidth(step) {
    return Math.max(Lanes.labelWidth(step), Math.min(this.lanes.get(step.thread).width, this.pitch - Lanes.GAP));
  }

  select(step) {
    if (step.isFolded) this.arrange(new Set([...this.threads, step.thread, ...threadsNamedBy(step)]));
    this.current = step;
    this.measure();
    const pane = this.element;
    const [x, y] = [this.x(step.thread), this.y(step.row)];
    pane.scrollTop += y - clamp(y, Lanes.HEAD + 2 * Lanes.ROW, pane.clientHeight - 3 * Lanes.ROW);
    pane.scrollLeft += x - clamp(x, this.gutter + Lanes.MARGIN, pane.clientWidth - this.boxWidth(step) - Lanes.PADDING);
    this.draw();
    this.onChange(step);
  }

  click({ clientY }) {
    const y = clientY - this.picture.getBoundingClientRect().top;
    const row = y > Lanes.HEAD && this.rows[Math.floor((y - this.y(0)) / Lanes.ROW)];
    if (!row) return;
    if (row.step) return this.select(row.step);
    const first = this.steps.find((step) => this.rows[step.row] === row);
    this.arrange(new Set([...this.threads, ...row.threads]));
    this.select(first);
  }

  press(event) {
    const step = this.stepFor(event.key);
    if (step === undefined || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.select(step);
  }

  // The step that a key leads to, or undefined for any other key.
  stepFor(key) {
    const current = this.current;
    const next = (row, direction, accepts = () => true) => {
      for (row += direction; row in this.rows; row += direction) {
        const { step } = this.rows[row];
        if (step && accepts(step)) return step;
      }
      return current;
    };
    const isSwitch = (step) => step.thread !== current.thread;
    switch (key) {
      case "ArrowDown": case "j": return next(current.row, 1);
      case "ArrowUp": case "k": return next(current.row, -1);
      case "ArrowRight": case "l": return next(current.row, 1, isSwitch);
      case "ArrowLeft": case "h": return next(current.row, -1, isSwitch);
      case "w": return current.source ?? current;
      case "m": return current.missed ?? current;
      case "Home": return next(-1, 1);
      case "End": return next(this.rows.length, -1);
      default: return undefined;
    }
  }

  drawStep(step) {
    const [x, y, width] = [this.x(step.thread), this.y(step.row), this.boxWidth(step)];
    const style = ["box", step.fails && "fails", step.isOtherSide && "other", step.missed && "stale",
      step === this.current && "current"].filter(Boolean).join(" ");
    return svg("g", { class: "step" },
      svg("title", {}, `${threadName(step.thread)}: ${step.action}\n${placeText(step)}`),
      svg("rect", { class: style, x, y: y + 3, width, height: Lanes.ROW - 6, rx: CORNER_RADIUS }),
      svg("circle", { class: "knot", cx: x, cy: y + Lanes.ROW / 2, r: 3 }),
      svg("text", { x: x + Lanes.INSET, y: y + Lanes.BASELINE }, step.action),
      svg("text", { class: "faint", x: x + width - Lanes.INSET, y: y + Lanes.BASELINE, "text-anchor": "end" },
        Lanes.lineText(step).trim()));
  }

  drawFold({ count, threads }, row, width) {
    const whose = threads.size === 1 ? threadName([...threads][0]) : counted(threads.size, "other thread");
    const y = this.y(row);
    return svg("g", { class: "fold" }, svg("title", {}, "Click to show these threads"),
      svg("rect", { y: y + 3, width, height: Lanes.ROW - 6 }),
      svg("text", { x: this.gutter + Lanes.MARGIN, y: y + Lanes.BASELINE }, `+ ${counted(count, "step")}: ${whose}`));
  }

  // Down beside the line of the first step's thread, and into the nearest edge of the second step's box.
  drawArrow(from, step, style) {
    if (!from || from.isFolded || from.thread === step.thread) return null;
    const start = this.x(from.thread);
    const shaft = start - Lanes.ARROW_OFFSET;
    const [left, middle] = [this.x(step.thread), this.y(step.row) + Lanes.ROW / 2];
    const right = left + this.boxWidth(step);
    let tip = `V${this.y(step.row) + 3}`;
    if (shaft < left) tip = `V${middle}H${left - 3}`;
    if (shaft > right) tip = `V${middle}H${right}`;
    const top = Math.max(this.y(from.row), Lanes.ABOVE_VIEW) + Lanes.ROW / 2;
    return svg("path", { class: `arrow ${style} ${step === this.current ? "current" : ""}`, d: `M${start} ${top}H${shaft}${tip}` });
  }

  // The position in `steps` of the first that is not above `row`.
  static lowerBound(steps, row) {
    let [low, high] = [0, steps.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (steps[middle].row < row) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  // A bar on each stretch of the thread's line in which it holds a lock.
  drawLocks(thread, first, end) {
    const { steps } = this.lanes.get(thread);
    const bars = [];
    for (let i = Math.max(0, Lanes.lowerBound(steps, first) - 1); steps[i]?.row < end; i++) {
      if (steps[i].locks.length === 0) continue;
      const top = Math.max(steps[i].row, first - 1);
      const bottom = Math.min(steps[i + 1]?.row ?? this.rows.length - 1, end);
      bars.push(svg("rect", { class: "held", x: this.x(thread) - 4, y: this.y(top + 0.5), width: 4, height: (bottom - top) * Lanes.ROW },
        svg("title", {}, `holds ${steps[i].locks.join(", ")}`)));
    }
    return bars;
  }

  drawName(thread) {
    const fits = textWidth(`${threadName(this.threads.at(-1))} `) <= this.pitch;
    const name = fits || thread === 0 ? threadName(thread) : `T${thread}`;
    return svg("text", { class: "name", x: this.x(thread) - Lanes.PADDING, y: 18 }, name);
  }

  drawNumber(step) {
    const [x, y] = [this.gutter - 2 * Lanes.PADDING, this.y(step.row) + Lanes.BASELINE];
    return svg("text", { class: "faint", x, y, "text-anchor": "end" }, String(step.index + 1));
  }

  draw() {
    const { clientWidth: width, clientHeight: height, scrollTop } = this.element;
    const first = Math.floor(scrollTop / Lanes.ROW);
    const rows = this.rows.slice(first, first + Math.ceil(height / Lanes.ROW) + 1);
    const steps = rows.flatMap((row) => row.step ?? []);
    const threads = this.threads.filter((thread) => this.x(thread) > 0 && this.x(thread) < width);
    const rule = (style, x1, y1, x2, y2) => svg("line", { class: style, x1, y1, x2, y2 });
    fill(this.picture, { width, height }, []);
    refill(this.picture,
      svg("rect", { class: "row", y: this.y(this.current.row), width, height: Lanes.ROW }),
      threads.map((thread) => rule("axis", this.x(thread), 0, this.x(thread), height)),
      rows.map((row, i) => row.threads && this.drawFold(row, first + i, width)),
      steps.map((step) => this.steps[step.index + 1]?.preempts &&
        rule("preemption", 0, this.y(step.row + 1), width, this.y(step.row + 1))),
      threads.map((thread) => this.drawLocks(thread, first, first + rows.length)),
      steps.map((step) => this.drawArrow(step.source, step, step.fails ? "fails" : "")),
      steps.map((step) => this.drawArrow(step.missed, step, "missed")),
      steps.map((step) => this.drawStep(step)),
      svg("rect", { class: "head", x: -1, width: this.gutter, height }),
      steps.map((step) => this.drawNumber(step)),
      svg("rect", { class: "head", x: -1, y: -1, width: width + 2, height: Lanes.HEAD }),
      threads.map((thread) => this.drawName(thread)));
  }
}
