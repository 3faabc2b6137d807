// The product grid: a spreadsheet's keys, clipboard and pointer over a table.
import { Cells, formatBlock, parseBlock, withoutApostrophe } from "./grid-cells.js";

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], PageUp: [-20, 0], PageDown: [20, 0], Home: [0, -Infinity], End: [0, Infinity] };
const between = (a, b) => [Math.min(a, b), Math.max(a, b) + 1];
const clamp = (n, length) => Math.max(0, Math.min(n, length - 1));
const rowOf = (cell) => cell.parentElement.sectionRowIndex;

class Grid {
  constructor(form) {
    this.form = form;
    this.table = form.querySelector("table");
    this.cells = new Cells(this.table, () => this.changed());
    // One input follows the cursor and always has the focus, so that an input
    // method gets the very first key of a Chinese word.
    this.input = form.querySelector(".grid-input");
    this.restore();
    this.listen();
    this.select(this.table.querySelector("[aria-invalid]") ?? this.cells.rows[0][this.priceColumn]);
  }

  get priceColumn() {
    return this.cells.columns.findIndex(({ field }) => field === "price");
  }

  get editing() {
    return this.input.classList.contains("editing");
  }

  // The selected cells, row by row.
  get range() {
    const { anchor, corner } = this;
    return this.cells.rows.slice(...between(rowOf(anchor), rowOf(corner))).map((row) => row.slice(...between(anchor.cellIndex, corner.cellIndex)));
  }

  listen() {
    const { form, table, input } = this;
    const cellAt = ({ target }) => (target === input ? null : target.closest("tbody :is(td, th)"));
    table.addEventListener("mousedown", (event) => {
      const cell = cellAt(event);
      if (!cell || event.button !== 0) return;
      event.preventDefault();
      if (cell === this.anchor && cell === this.corner && !event.shiftKey) this.open();
      else this.select(event.shiftKey ? this.anchor : cell, cell);
    });
    table.addEventListener("mouseover", (event) => {
      if (event.buttons === 1 && !this.editing && cellAt(event)) this.select(this.anchor, cellAt(event));
    });
    input.addEventListener("keydown", (event) => !event.isComposing && this.press(event) && event.preventDefault());
    input.addEventListener("input", () => this.startEditing());
    input.addEventListener("blur", () => this.commit());
    input.addEventListener("paste", (event) => this.paste(event));
    input.addEventListener("copy", (event) => this.copy(event));
    for (const button of form.querySelectorAll("[data-command]")) {
      button.addEventListener("click", () => {
        this[button.dataset.command]();
        input.focus({ preventScroll: true });
      });
    }
    form.addEventListener("formdata", ({ formData }) => {
      const { edited } = this.cells;
      formData.set("edited", [...new Set(edited.map((cell) => cell.parentElement.dataset.id))].join());
      for (const cell of edited) {
        formData.set(this.cells.name(cell), cell.dataset.typed);
        formData.set(`version.${cell.parentElement.dataset.id}`, cell.parentElement.dataset.version);
      }
    });
    form.elements.note.addEventListener("change", () => this.changed());
    form.addEventListener("submit", () => (this.submitted = true));
    addEventListener("beforeunload", (event) => !this.submitted && this.cells.edited.length > 0 && event.preventDefault());
  }

  select(anchor, corner = anchor) {
    this.commit();
    for (const cell of this.table.querySelectorAll("[aria-selected]")) cell.removeAttribute("aria-selected");
    Object.assign(this, { anchor, corner });
    for (const cell of this.range.flat()) cell.setAttribute("aria-selected", "true");
    const heading = this.table.tHead.rows[0].cells[anchor.cellIndex].textContent;
    this.input.ariaLabel = `${this.cells.value(anchor.parentElement.cells[0])}, ${heading}: ${anchor.querySelector("span").textContent}`;
    this.input.readOnly = !this.cells.isEditable(anchor);
    this.input.inputMode = anchor.matches(".num") ? "decimal" : "text";
    if (this.input.parentElement !== anchor) anchor.append(this.input);
    this.input.focus({ preventScroll: true });
    corner.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  neighbour(cell, down, right) {
    const row = this.cells.rows[clamp(rowOf(cell) + down, this.cells.rows.length)];
    return row[clamp(cell.cellIndex + right, row.length)];
  }

  // Returns whether the key meant something here.
  press(event) {
    const { key, shiftKey } = event;
    const command = event.ctrlKey || event.metaKey;
    const back = shiftKey ? -1 : 1;
    if (key === "Enter" && command) {
      this.commit();
      this.form.querySelector("[data-preview]").click();
    } else if (key === "Enter" && this.editing) this.select(this.neighbour(this.anchor, back, 0));
    else if (key === "Tab" && this.editing) this.select(this.neighbour(this.anchor, 0, back));
    else if (key === "Escape") this.stopEditing();
    else if (key in MOVES && !(this.editing && this.caretMoves && MOVES[key][1])) {
      const [down, right] = MOVES[key].map((steps) => (command && steps ? steps * Infinity : steps));
      if (shiftKey) this.select(this.anchor, this.neighbour(this.corner, down, right));
      else this.select(this.neighbour(this.anchor, down, right));
    } else if (this.editing) return false;
    else if (key === "Enter" || key === "F2" || key === " ") this.open();
    else if (key === "Delete" || key === "Backspace") this.cells.write(this.range.flat().map((cell) => [cell, ""]));
    else if (command && key.toLowerCase() === "z") this[shiftKey ? "redo" : "undo"]();
    else if (command && key === "y") this.redo();
    else if (command && key === "d") this.fillDown();
    else return false;
    return true;
  }

  // Edits the value in place, or turns a choice to the next one.
  open() {
    const { anchor, cells } = this;
    if (!cells.isEditable(anchor)) return;
    const choices = Object.keys(cells.column(anchor).choices);
    if (choices.length > 0) {
      const next = choices[(choices.indexOf(cells.value(anchor)) + 1) % choices.length];
      cells.write(this.range.map((row) => [row[0].parentElement.cells[anchor.cellIndex], next]));
      return;
    }
    this.input.value = cells.value(anchor);
    this.startEditing();
    this.caretMoves = true;
    this.input.focus();
    this.input.select();
  }

  startEditing() {
    this.input.classList.add("editing");
    this.form.querySelector("[data-preview]").disabled = false;
  }

  stopEditing() {
    this.input.classList.remove("editing");
    this.input.value = "";
    this.caretMoves = false;
  }

  commit() {
    if (!this.editing) return;
    const typed = this.input.value;
    this.stopEditing();
    this.cells.write([[this.anchor, typed]]);
  }

  undo() {
    this.cells.undo();
  }

  redo() {
    this.cells.redo();
  }

  // Copies the selection's top row down it, or the row above into a single row.
  fillDown() {
    const { range } = this;
    const source = range.length > 1 ? range[0] : range[0].map((cell) => this.neighbour(cell, -1, 0));
    this.cells.write(range.flatMap((row) => row.map((cell, i) => [cell, this.cells.value(source[i])])));
  }

  copy(event) {
    if (this.editing) return;
    event.preventDefault();
    event.clipboardData.setData("text/plain", formatBlock(this.range.map((row) => row.map((cell) => this.cells.value(cell)))));
  }

  paste(event) {
    const block = parseBlock(event.clipboardData.getData("text/plain")).map((row) => row.map(withoutApostrophe));
    const single = block.length === 1 && block[0].length === 1;
    if (single && this.editing) return;
    event.preventDefault();
    this.stopEditing();
    this.report([]);
    if (single) return this.cells.write(this.range.flat().map((cell) => [cell, block[0][0]]));

    // A block that starts with SKUs finds its own rows, whatever their order.
    const [[start]] = this.range;
    const key = (text) => text.trim().toLowerCase();
    const bySKU = new Map(this.cells.rows.map((row) => [key(this.cells.value(row[0])), row]));
    // Prices may look like numeric SKUs by chance, but not most of a column of them.
    const known = block.filter(([first]) => bySKU.has(key(first)));
    const named = start.cellIndex === 0 || (block[0].length > 1 && (known.length > block.length / 2 || known.some(([first]) => Number.isNaN(Number(first)))));
    const firstColumn = start.cellIndex || (block[0].length === 2 ? this.priceColumn : 1);
    const edits = [];
    const leftOver = [];
    block.forEach((line, i) => {
      const row = named ? bySKU.get(key(line[0])) : this.cells.rows[rowOf(start) + i];
      const values = named ? line.slice(1) : line;
      if (row) edits.push(...values.map((text, j) => [row[firstColumn + j], text]).filter(([cell]) => cell));
      if (line.join("") && (!row || firstColumn + values.length > row.length)) leftOver.push(line[0]);
    });
    this.cells.write(edits);
    this.report(leftOver);
    if (!named) this.select(start, edits.at(-1)[0]);
  }

  report(lines) {
    const notice = this.form.querySelector("[data-left-over]");
    const sample = `${lines.length} (${lines.slice(0, 10).join(", ")}${lines.length > 10 ? ", …" : ""})`;
    notice.hidden = lines.length === 0;
    notice.textContent = notice.dataset.leftOver.replace("{}", () => sample);
  }

  // Edits live in the history entry, so Back from the preview finds them again.
  changed() {
    const { edited } = this.cells;
    const edits = Object.fromEntries(edited.map((cell) => [this.cells.name(cell), cell.dataset.typed]));
    history.replaceState({ edits, note: this.form.elements.note.value }, "");
    const counter = this.form.querySelector("[data-edited]");
    counter.textContent = counter.dataset.edited.replace("{}", edited.length);
    this.form.querySelector("[data-preview]").disabled = edited.length === 0;
  }

  restore() {
    const { edits = {}, note = "" } = history.state ?? {};
    this.form.elements.note.value ||= note;
    const kept = this.cells.rows.flat().filter((cell) => this.cells.name(cell) in edits);
    this.cells.write(kept.map((cell) => [cell, edits[this.cells.name(cell)]]));
    this.changed();
  }
}

const form = document.getElementById("grid");
if (form) new Grid(form);
