// The grid's cells, which show the edits of edits.js, with undo and redo. Keys
// and the pointer are in grid.js.
const SPELLINGS = {
  true: ["true", "1", "yes", "y", "on", "是", "开"],
  false: ["false", "0", "no", "n", "off", "否", "关"],
  on_sale: ["on_sale", "on sale", "active", "在售"],
  withdrawn: ["withdrawn", "已下架", "下架"],
};

// The server takes a request of 1 MiB, and the note needs room too.
const MAX_EDITS_BYTES = 1_000_000;

export class Cells {
  #undone = [];
  #done = [];
  #products = new Map();

  constructor(table, edits, { onChange, onTooMany }) {
    Object.assign(this, { edits, onChange, onTooMany, staleNote: table.dataset.staleNote });
    this.rows = [...table.tBodies[0].rows].map((row) => [...row.cells]);
    this.columns = [...table.tHead.rows[0].cells].map(({ dataset, textContent }) => ({
      field: dataset.field,
      label: textContent,
      clearable: "clearable" in dataset,
      choices: JSON.parse(dataset.choices ?? "{}"),
    }));
    for (const [head, ...cells] of this.rows) {
      const { id, version, currency } = head.parentElement.dataset;
      const stored = Object.fromEntries(cells.map((cell) => [this.column(cell).field, cell.dataset.stored]));
      this.#products.set(head.parentElement, { id: Number(id), version: Number(version), stored: { ...stored, currency } });
    }
    // An edit that has meanwhile become the stored value is none.
    const settled = this.#valueCells.filter((cell) => this.#typed(cell) === cell.dataset.stored);
    edits.set(settled.map((cell) => [this.product(cell), this.column(cell).field, undefined]));
    for (const cell of this.#valueCells) this.#show(cell);
  }

  column(cell) {
    return this.columns[cell.cellIndex];
  }

  product(cell) {
    return this.#products.get(cell.parentElement);
  }

  isEditable(cell) {
    return "stored" in cell.dataset && !cell.hasAttribute("aria-readonly");
  }

  value(cell) {
    return cell.dataset.typed ?? cell.dataset.stored ?? cell.dataset.sku;
  }

  get #valueCells() {
    return this.rows.flat().filter((cell) => "stored" in cell.dataset);
  }

  #typed(cell) {
    return this.edits.typed(this.product(cell), this.column(cell).field);
  }

  // Writes [cell, text] pairs as one step.
  write(pairs) {
    const editable = pairs.filter(([cell]) => this.isEditable(cell));
    this.step(() => this.set(editable.map(([cell, text]) => [this.product(cell), this.column(cell), text])));
  }

  // Sets [product, column, text] triples, within a step. The product may be on
  // another page. A value replaces the pasted lines that were at odds over it.
  set(changes) {
    const { edits } = this;
    const written = new Set(changes.map(([{ id }, { field }]) => `${id} ${field}`));
    const lines = edits.state.lines.filter(({ id, typed }) => !Object.keys(typed).some((field) => written.has(`${id} ${field}`)));
    edits.state = { ...edits.state, lines };
    edits.set(changes.flatMap(([product, column, text]) => {
      const { field } = column;
      const value = parseCell(column, text);
      const drop = [product, field, undefined];
      if (value === product.stored[field]) return [drop];
      // Typing the old value over a colleague's, which the cell shows, is a new edit.
      return value === edits.seen(product, field) ? [drop, [product, field, value]] : [[product, field, value]];
    }));
  }

  // Runs change, which alters the edits, as one step that undo takes back.
  step(change) {
    const { edits } = this;
    const [before, encodedBefore] = [edits.state, edits.encode()];
    change();
    const encoded = edits.encode();
    if (encoded === encodedBefore) return;
    if (new URLSearchParams({ encoded }).toString().length > MAX_EDITS_BYTES) {
      edits.state = before;
      this.onTooMany();
      return;
    }
    this.#done.push(before);
    this.#undone = [];
    this.#redraw();
  }

  undo() {
    this.#replay(this.#done, this.#undone);
  }

  redo() {
    this.#replay(this.#undone, this.#done);
  }

  #replay(from, to) {
    if (from.length === 0) return;
    to.push(this.edits.state);
    this.edits.state = from.pop();
    this.#redraw();
  }

  #redraw() {
    for (const cell of this.#valueCells.filter((cell) => this.#typed(cell) !== cell.dataset.typed)) {
      cell.removeAttribute("aria-invalid");
      for (const note of cell.querySelectorAll("p")) note.remove();
      this.#show(cell);
    }
    this.onChange();
  }

  #show(cell) {
    const { choices, field } = this.column(cell);
    const label = (value) => (Object.hasOwn(choices, value) ? choices[value] : value);
    const [typed, { stored }] = [this.#typed(cell), cell.dataset];
    if (typed === undefined && !("typed" in cell.dataset)) return;
    if (typed === undefined) delete cell.dataset.typed;
    else cell.dataset.typed = typed;
    cell.querySelector("del").textContent = typed === undefined ? "" : label(stored);
    cell.querySelector("span").textContent = label(typed ?? stored);
    if ((this.edits.seen(this.product(cell), field) ?? stored) !== stored) {
      cell.append(Object.assign(document.createElement("p"), { className: "stale-note", textContent: this.staleNote }));
    }
  }
}

// Returns the value that text stands for in a column. A blank that cannot clear
// the field is undefined, and leaves it as it is: it never means a price of zero.
export function parseCell({ choices, clearable }, text) {
  const typed = text.trim();
  if (typed === "" && !clearable) return undefined;
  const means = (choice) => [choices[choice].toLowerCase(), ...(SPELLINGS[choice] ?? [])].includes(typed.toLowerCase());
  return Object.keys(choices).find(means) ?? typed;
}
