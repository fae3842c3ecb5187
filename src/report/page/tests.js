// The tests of a framework: those with findings first, and then those that are still open.
const VERDICTS_WORST_FIRST = ["bug", "inconclusive", "verified"];
const MAX_REASONS_AT_FIRST = 2;

function testRow(test, findings) {
  const details = test.verdict === "bug" ? html("p", { class: "chips" }, findings.linksOf(test.name))
    : abridged(test.reasons, MAX_REASONS_AT_FIRST, (reasons) => reasons.map((reason) => html("p", { class: "faint" }, reason)));
  return html("tr", {},
    cell("test", html("span", {}, test.name), details),
    cell("verdict", badge(test.verdict)),
    cell("figure runs", number(test.runs)),
    cell("figure time", secondsText(test.seconds)));
}

function testTable(findings) {
  if (report.tests.length === 0) return null;
  const groups = VERDICTS_WORST_FIRST.map((verdict) => report.tests.filter((test) => test.verdict === verdict));
  const counts = groups.filter((tests) => tests.length > 0).map((tests) => `${number(tests.length)} ${tests[0].verdict}`);
  const heading = (style, text) => html("th", { class: style }, text);
  return [html("h2", {}, "Tests ", faint(counts.join(" · "))),
    html("div", { class: "tests" }, html("table", {},
      html("thead", {}, html("tr", {},
        heading("", "test"), heading("", "verdict"), heading("figure", "runs"), heading("figure", "time"))),
      html("tbody", {}, groups.flat().map((test) => testRow(test, findings)))))];
}
