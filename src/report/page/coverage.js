// What the search covered of the user's files, and when.
const MAX_GAPS_AT_FIRST = 8;
// Workers report their coverage only every so often, so a shorter search has no course to draw.
const MIN_SECONDS_FOR_CHART = 1;

function coverageChart({ history, branches }) {
  if (history.length === 0 || report.seconds < MIN_SECONDS_FOR_CHART) return null;
  const [left, top, width, height] = [48, 12, Math.min(560, document.body.clientWidth - 110), 100];
  // The history's clock also runs while findings are confirmed.
  const last = history.at(-1)[0];
  const end = Math.max(report.seconds, last);
  const x = (seconds) => left + (seconds / end) * width;
  const y = (covered) => top + height * (1 - covered / branches);
  const label = (at, anchor, text) => svg("text", { class: "faint", x: at[0], y: at[1], "text-anchor": anchor }, text);
  const curve = history.map(([seconds, covered]) => `H${x(seconds)}V${y(covered)}`).join("");
  return [
    svg("svg", { class: "chart", width: left + width + 10, height: top + height + 24, role: "img", "aria-label": "branches covered over time" },
      svg("path", { class: "axis", fill: "none", d: `M${x(end)} ${y(branches)}H${left}V${y(0)}H${x(end)}` }),
      svg("path", { class: "curve", d: `M${left} ${y(0)}${curve}H${x(end)}` }),
      label([left - 8, y(branches) + 4], "end", number(branches)), label([left - 8, y(0) + 4], "end", "0"),
      label([x(0), y(0) + 18], "start", "0 s"), label([x(end), y(0) + 18], "end", `${end.toFixed(1)} s`)),
    html("p", { class: "faint" }, `Branches covered over time. The last new one came after ${last.toFixed(1)} s.`)];
}

// For each line with code: whether it ran, and how many of its branches were taken.
function coverageByLine({ lines, conditionals }) {
  const byLine = new Map(lines.map(([line, ran]) => [line, { ran, taken: 0, total: 0 }]));
  for (const [line, taken, total] of conditionals) {
    if (!byLine.has(line)) byLine.set(line, { ran: taken > 0, taken: 0, total: 0 });
    byLine.get(line).taken += taken;
    byLine.get(line).total += total;
  }
  return new Map([...byLine].sort(([a], [b]) => a - b));
}

// Lines with a branch that was never taken, and stretches of lines that never ran.
function coverageGaps(byLine) {
  const gaps = [];
  let stretch = null;
  for (const [line, { ran, taken, total }] of byLine) {
    if (ran) {
      stretch = null;
      if (taken < total) gaps.push({ line, last: line, text: `${taken} of ${total} branches taken` });
    } else if (stretch) {
      stretch.last = line;
    } else {
      stretch = { line, last: line, text: "never ran" };
      gaps.push(stretch);
    }
  }
  return gaps;
}

function coveredSource(file, byLine) {
  const row = (code, i) => {
    const { ran, taken, total } = byLine.get(i + 1) ?? {};
    let style = ran === false ? "missed" : "";
    if (ran) style = taken < total ? "partial" : "ran";
    return sourceLine(code, i + 1, style, html("span", {}, total ? `${taken}/${total}` : ""));
  };
  return [legend([["ran", "ran"], ["partial", "ran, but not every branch (taken/all)"], ["missed", "never ran"]]),
    html("div", { class: "source" }, report.files[file].text.map(row))];
}

// The file's source behind a click, and what was missed in it.
function coveredFile(covered) {
  const byLine = coverageByLine(covered);
  const lines = [...byLine.values()];
  const sum = (name) => lines.reduce((total, line) => total + line[name], 0);
  const figures = [`${sum("ran")} of ${counted(lines.length, "line")}`,
    sum("total") > 0 && `${sum("taken")} of ${sum("total")} branches`].filter(Boolean);
  const source = disclosure([report.files[covered.file].path, faint(` · ${figures.join(" · ")}`)],
    () => coveredSource(covered.file, byLine));
  const reveal = (line) => {
    source.open = true;
    source.layOut();
    source.querySelectorAll(".line")[line - 1]?.scrollIntoView({ block: "center" });
  };
  const gaps = coverageGaps(byLine).map(({ line, last, text }) => {
    const place = { file: covered.file, line };
    return [link(briefPlace(place) + (last > line ? `–${last}` : ""), () => reveal(line)), ` ${text} `,
      html("code", { class: "faint" }, codeAt(place))];
  });
  return { source, gaps };
}

function coverageSection() {
  const { coverage } = report;
  if (coverage.files.length === 0) return null;
  const files = coverage.files.map(coveredFile);
  const gaps = files.flatMap((file) => file.gaps);
  return html("section", { class: "coverage" },
    html("h2", {}, "Coverage ", coverage.branches > 0 && faint(`${number(coverage.covered)} of ${number(coverage.branches)} branches`)),
    coverageChart(coverage),
    gaps.length > 0 && [html("h3", {}, "Missed"), html("div", { class: "gaps" }, abridged(gaps, MAX_GAPS_AT_FIRST, list))],
    html("h3", {}, "Files"), files.map((file) => file.source));
}
