// The inputs as the first box, and each object in the column of its distance from them.
const HEAP = { ROW: 20, INSET: 8, COLUMN_GAP: 70, BOX_GAP: 30, TOP: 26, LINE_LENGTH: 48 };

// A long text goes on in further lines, after a space if there is one.
const wrapped = (text) => text.match(new RegExp(`.{1,${HEAP.LINE_LENGTH}}(?: |$)|.{1,${HEAP.LINE_LENGTH}}`, "gsu")) ?? [""];

function heapBox(title, fields) {
  const box = { title: wrapped(title), lines: [], pointers: [] };
  for (const { name, value, target } of fields) {
    if (target !== undefined) box.pointers.push({ target, row: box.title.length + box.lines.length });
    box.lines.push(...wrapped(name ? `${name} = ${value}` : value));
  }
  box.height = (box.title.length + box.lines.length) * HEAP.ROW + 6;
  return box;
}

// Returns the boxes of each column.
function heapColumns(inputs, objects) {
  const columns = [];
  const queue = [];
  const place = (box, column) => {
    if (box.column !== undefined) return;
    box.column = column;
    (columns[column] ??= []).push(box);
    queue.push(box);
  };
  place(inputs, 0);
  for (const box of queue) for (const { target } of box.pointers) place(objects[target], box.column + 1);
  for (const box of objects) place(box, 1);

  let x = 2;
  for (const boxes of columns) {
    const width = largest(boxes.flatMap((box) => [...box.title, ...box.lines]).map(textWidth)) + 2 * HEAP.INSET;
    let y = HEAP.TOP;
    for (const box of boxes) {
      Object.assign(box, { x, y, width });
      y += box.height + HEAP.BOX_GAP;
    }
    x += width + HEAP.COLUMN_GAP;
  }
  return columns;
}

function heapArrow(from, row, to) {
  const [x, y] = [from.x + from.width, from.y + (row + 0.5) * HEAP.ROW + 2];
  const forward = `C${x + 40} ${y} ${to.x - 40} ${to.y + 10} ${to.x} ${to.y + 10}`;
  // An arrow that leads back goes round the boxes, at a distance that varies so that arrows stay apart.
  const back = `H${x + 12 + (row % 5) * 7}V${to.y - 12 - (row % 3) * 5}H${to.x + to.width - 10 - (row % 5) * 10}V${to.y}`;
  return svg("path", { class: "arrow", d: `M${x} ${y}${to.column > from.column ? forward : back}` });
}

function drawHeapBox({ x, y, width, height, title, lines }) {
  const text = (style, line, row) => svg("text", { class: style, x: x + HEAP.INSET, y: y + row * HEAP.ROW + 15 }, line);
  return svg("g", { class: "object" },
    svg("rect", { class: "box", x, y, width, height, rx: CORNER_RADIUS }),
    svg("rect", { class: "head", x, y, width, height: title.length * HEAP.ROW, rx: CORNER_RADIUS }),
    title.map((line, i) => text("name", line, i)),
    lines.map((line, i) => text("field", line, title.length + i)));
}

function heapPicture(finding) {
  const objects = finding.objects.map((object) => heapBox(`${object.name}: ${object.type}`, object.fields));
  const boxes = heapColumns(heapBox("inputs", finding.inputs), objects).flat();
  const width = largest(boxes.map((box) => box.x + box.width)) + HEAP.COLUMN_GAP;
  const height = largest(boxes.map((box) => box.y + box.height)) + 2;
  return html("div", { class: "heap" }, svg("svg", { width, height },
    boxes.map((box) => box.pointers.map(({ row, target }) => heapArrow(box, row, objects[target]))),
    boxes.map(drawHeapBox)));
}
