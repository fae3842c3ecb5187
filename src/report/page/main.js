// Puts the page together.
const HEADLINES = {
  verified: "No input and no schedule leads to a finding.",
  inconclusive: "No finding, but not everything was ruled out.",
};

function header() {
  const known = report.findings.filter((finding) => finding.isKnown).length;
  const figures = [
    report.findings.length > 0 && counted(report.findings.length, "finding") + (known > 0 ? `, ${known} known` : ""),
    report.suppressed.length > 0 && `${report.suppressed.length} suppressed`,
    `${counted(report.stats.runs ?? 0, "run")} in ${secondsText(report.seconds)}`,
    `strategy ${report.strategy}`].filter(Boolean);
  return html("header", {},
    html("h1", {}, badge(report.verdict), report.subject),
    html("p", {}, HEADLINES[report.verdict], " ", faint(figures.join(" · "))),
    command("Command", report.command),
    report.otherCompilerOptions && command("Compiled with", report.otherCompilerOptions));
}

// The table of tests has the reasons of each test with no finding.
function qualifications() {
  const inTable = new Set(report.tests.filter((test) => test.verdict !== "bug")
    .flatMap((test) => test.reasons.map((reason) => `${test.name}: ${reason}`)));
  const reasons = report.reasons.filter((reason) => !inTable.has(reason));
  const hasFindings = report.findings.length > 0;
  const parts = [listing(hasFindings ? "There may be more findings, because" : "Because", reasons),
    listing("Assuming", report.assumptions), listing("Notes", report.notes)].filter(Boolean);
  return parts.length > 0 && html("section", { class: "qualifications" }, hasFindings && html("h2", {}, "The search"), parts);
}

function targets() {
  const target = ({ summary, trace, refinements }) => (trace.length === 0 ? html("p", {}, summary)
    : disclosure(summary, () => [listing("Abstract trace", trace), listing("Refinements", refinements)]));
  return report.targets.length > 0 && [html("h2", {}, "Targets"), report.targets.map(target)];
}

function statistics() {
  const row = ([name, value]) => html("tr", {}, cell("", name.replaceAll("_", " ")), cell("figure", number(value)));
  const figures = Object.entries(report.stats).filter(([, value]) => value > 0);
  return [html("h2", {}, "Statistics"), html("table", {}, figures.map(row))];
}

function arrowTip() {
  const size = { viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse" };
  return svg("svg", { width: 0, height: 0, style: "position: absolute" },
    svg("marker", { id: "tip", orient: "auto", ...size }, svg("path", { d: "M0 0L8 4L0 8Z" })));
}

function showReport() {
  const findings = new Findings();
  const untested = findings.linksOf("");
  document.title = `${report.verdict}: ${report.subject} · heddle`;
  fill(document.body, {}, [
    arrowTip(), header(), testTable(findings),
    report.findings.length > 1 && untested.length > 0 && html("nav", { class: "chips" }, untested),
    findings.element, qualifications(), suppressedFindings(), targets(), coverageSection(), statistics()]);
  findings.open();
}

showReport();
