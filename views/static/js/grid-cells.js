// The grid's cells and what has been typed into them. It knows nothing of keys
// or the pointer: grid.js does.
const SPELLINGS = {
  true: ["true", "1", "yes", "y", "on", "是", "开"],
  false: ["false", "0", "no", "n", "off", "否", "关"],
  on_sale: ["on_sale", "on sale", "active", "在售"],
  withdrawn: ["withdrawn", "已下架", "下架"],
};

export class Cells {
  #undone = [];
  #done = [];

  constructor(table, onChange) {
    this.rows = [...table.tBodies[0].rows].map((row) => [...row.cells]);
    this.columns = [...table.tHead.rows[0].cells].map(({ dataset }) => ({
      field: dataset.field,
      clearable: "clearable" in dataset,
      choices: JSON.parse(dataset.choices ?? "{}"),
    }));
    this.onChange = onChange;
    for (const cell of this.rows.flat()) if ("typed" in cell.dataset) this.#show(cell, cell.dataset.typed);
  }

  column(cell) {
    return this.columns[cell.cellIndex];
  }

  isEditable(cell) {
    return "stored" in cell.dataset;
  }

  value(cell) {
    return cell.dataset.typed ?? cell.dataset.stored ?? cell.dataset.sku;
  }

  get edited() {
    return this.rows.flat().filter((cell) => "typed" in cell.dataset);
  }

  // The name under which the server expects a cell.
  name(cell) {
    return `${this.column(cell).field}.${cell.parentElement.dataset.id}`;
  }

  // Writes [cell, text] pairs as one step that undo takes back.
  write(edits) {
    const step = edits
      .filter(([cell]) => cell && this.isEditable(cell))
      .map(([cell, text]) => ({ cell, before: this.value(cell), after: this.#understand(cell, text) }))
      .filter(({ before, after }) => before !== after);
    if (step.length === 0) return;
    this.#done.push(step);
    this.#undone = [];
    this.#play(step, "after");
  }

  undo() {
    this.#replay(this.#done, this.#undone, "before");
  }

  redo() {
    this.#replay(this.#undone, this.#done, "after");
  }

  #replay(from, to, side) {
    if (from.length === 0) return;
    to.push(from.pop());
    this.#play(to.at(-1), side);
  }

  #play(step, side) {
    for (const change of step) {
      change.cell.removeAttribute("aria-invalid");
      change.cell.querySelector(".field-error")?.remove();
      this.#show(change.cell, change[side]);
    }
    this.onChange();
  }

  // A blank leaves a price as it is: it never means zero.
  #understand(cell, text) {
    const { choices, clearable } = this.column(cell);
    const typed = text.trim();
    if (typed === "" && !clearable) return cell.dataset.stored;
    const means = (choice) => [choices[choice].toLowerCase(), ...SPELLINGS[choice]].includes(typed.toLowerCase());
    return Object.keys(choices).find(means) ?? typed;
  }

  #show(cell, text) {
    const { choices } = this.column(cell);
    const label = (value) => (Object.hasOwn(choices, value) ? choices[value] : value);
    const { stored } = cell.dataset;
    if (text === stored) delete cell.dataset.typed;
    else cell.dataset.typed = text;
    cell.querySelector("del").textContent = text === stored ? "" : label(stored);
    cell.querySelector("span").textContent = label(text);
  }
}

// Spreadsheets copy rows on lines and cells between tabs, and put quotes around
// a cell that holds either.
export function parseBlock(text) {
  const rows = [[]];
  const cells = /(?:"((?:[^"]|"")*)"|([^\t\n]*))(\t|\n)/gy;
  for (const [, quoted, plain, end] of text.replace(/\r\n?/g, "\n").replace(/\n?$/, "\n").matchAll(cells)) {
    rows.at(-1).push(quoted?.replaceAll('""', '"') ?? plain);
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}

// The apostrophe keeps a spreadsheet from running a name as a formula.
export function formatBlock(rows) {
  const asText = (text) => (/^[=+\-@]/.test(text) ? `'${text}` : text);
  const quote = (text) => (/["\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return rows.map((row) => row.map(asText).map(quote).join("\t")).join("\n");
}

export const withoutApostrophe = (text) => text.replace(/^'(?=[=+\-@])/, "");
