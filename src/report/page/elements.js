// The report's data, and the small pieces that all parts of the page are made of.
"use strict";
const report = JSON.parse(document.getElementById("data").textContent);

// Children that are strings become text nodes, never markup. Arrays are flattened, and false children left out.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}
function refill(node, ...children) {
  node.replaceChildren();
  return fill(node, {}, children);
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Sizes are in pixels. Text in pictures has a fixed pitch.
const CHARACTER_WIDTH = 7.25;
const CORNER_RADIUS = 4;
const textWidth = (text) => text.length * CHARACTER_WIDTH;
const clamp = (x, low, high) => Math.max(low, Math.min(x, high));
const largest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), 0);

const number = (n) => n.toLocaleString("en");
const counted = (n, noun, plural = `${noun}s`) => `${number(n)} ${n === 1 ? noun : plural}`;
const secondsText = (seconds) => `${seconds.toFixed(2)} s`;
const threadName = (thread) => (thread === 0 ? "main" : `thread ${thread}`);
const fileName = (file) => report.files[file].path.split("/").at(-1);
const placeText = ({ file, line }) => (line ? `${report.files[file].path}:${line}` : "");
const briefPlace = ({ file, line }) => (line ? `${fileName(file)}:${line}` : "");
const codeAt = ({ file, line }) => (report.files[file].text[line - 1] ?? "").trim();

const faint = (...children) => html("span", { class: "faint" }, children);
const badge = (style, text = style) => [html("span", { class: `badge ${style}` }, text), " "];
const link = (text, onclick) => html("button", { class: "link", onclick }, text);
const list = (items) => html("ul", {}, items.map((item) => html("li", {}, item)));
const listing = (title, items) => items.length > 0 && [html("h3", {}, title), list(items)];
const cell = (style, ...children) => html("td", { class: style }, children);

// Its contents are made only once it is opened.
function disclosure(summary, makeContents) {
  const details = html("details", { ontoggle: () => details.layOut() }, html("summary", {}, summary));
  details.layOut = () => {
    if (details.childElementCount === 1) fill(details, {}, [makeContents()]);
  };
  return details;
}

// The first `limit` items, and the others behind a click. `show` takes an array of items.
function abridged(items, limit, show) {
  // Hiding a single item would save no room.
  if (items.length <= limit + 1) return show(items);
  return [show(items.slice(0, limit)), disclosure(`${number(items.length - limit)} more`, () => show(items.slice(limit)))];
}

// A shell command, with a button that copies it.
function command(label, text) {
  const LABEL_MILLISECONDS = 2000;
  // A browser would break the line inside an option, after its hyphen.
  const code = html("code", {}, text.split(/( )/).map((word) => (word === " " ? word : html("span", {}, word))));
  async function copy() {
    let outcome = "Copied";
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // A page that came over plain HTTP has no `navigator.clipboard`.
      getSelection().selectAllChildren(code);
      if (!document.execCommand("copy")) outcome = "Selected";
    }
    button.textContent = outcome;
    setTimeout(() => refill(button, "Copy"), LABEL_MILLISECONDS);
  }
  const button = html("button", { class: "chip", onclick: copy, "aria-live": "polite" }, "Copy");
  return html("p", { class: "command" }, faint(label), code, button);
}

// Each item is the style of a swatch and its meaning.
const legend = (items) => html("p", { class: "legend faint" },
  items.map(([style, meaning]) => html("span", {}, html("i", { class: style }), meaning)));

const sourceLine = (text, line, style, margin) =>
  html("div", { class: `line ${style}` }, html("span", {}, String(line)), margin, html("code", {}, text));
