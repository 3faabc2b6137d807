// The product grid: a spreadsheet's keys, clipboard and pointer over a table.
import { Edits, referrerPath } from "./edits.js";
import { Cells } from "./grid-cells.js";
import { formatBlock, parseBlock } from "./grid-clipboard.js";
import { Paster } from "./grid-paste.js";

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], PageUp: [-20, 0], PageDown: [20, 0], Home: [0, -Infinity], End: [0, Infinity] };
const between = (a, b) => [Math.min(a, b), Math.max(a, b) + 1];
const clamp = (n, length) => Math.max(0, Math.min(n, length - 1));
const rowOf = (cell) => cell.parentElement.sectionRowIndex;
const sample = (skus) => `${skus.length} (${skus.slice(0, 10).join(", ")}${skus.length > 10 ? ", …" : ""})`;

class Grid {
  constructor(form) {
    this.form = form;
    this.table = form.querySelector("table");
    this.edits = new Edits(form, { continues: referrerPath() === location.pathname });
    this.cells = new Cells(this.table, this.edits, { onChange: () => this.changed(), onTooMany: () => this.report("tooMany") });
    this.paster = new Paster(this.cells, this.table.dataset, (name, skus) => this.report(name, skus));
    this.pasting = null;
    // One input follows the cursor and always has the focus, so that an input
    // method gets the very first key of a Chinese word.
    this.input = form.querySelector(".grid-input");
    form.elements.note.value ||= this.edits.state.note ?? "";
    this.changed();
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
    form.addEventListener("formdata", ({ formData }) => formData.set("edits", this.edits.encode()));
    form.elements.note.addEventListener("input", () => this.changed());
    // The edits go along to the next page, so turning it needs no warning.
    for (const link of form.querySelectorAll("a[rel]")) link.addEventListener("click", (event) => !event.ctrlKey && !event.metaKey && this.edits.allowLeaving());
    addEventListener("beforeunload", () => this.commit(), { capture: true });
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
      Promise.resolve(this.pasting).then(() => this.form.querySelector("[data-preview]").click());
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
    this.form.querySelector("[data-preview]").disabled = this.pasting !== null;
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

  dropEdits() {
    this.cells.step(() => this.edits.clear());
  }

  dropLines() {
    this.cells.step(() => (this.edits.state = { ...this.edits.state, lines: [] }));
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

  // A paste may wait for the server. Pastes keep their order, and Preview waits for them.
  async paste(event) {
    const block = parseBlock(event.clipboardData.getData("text/plain"));
    if (block.flat().length === 1 && this.editing) return;
    event.preventDefault();
    this.stopEditing();
    const { range, anchor } = this;
    const run = () => {
      this.report();
      return this.paster.paste(block, range);
    };
    const pasting = (this.pasting = this.pasting?.then(run) ?? run());
    this.changed();
    const last = await pasting;
    if (this.pasting !== pasting) return;
    this.pasting = null;
    this.changed();
    if (last && this.anchor === anchor && !this.editing) this.select(range[0][0], last);
  }

  // Shows the notice of that name, or none.
  report(name, skus = []) {
    const notice = this.form.querySelector("[data-left-over]");
    notice.hidden = !name;
    notice.textContent = notice.dataset[name]?.replace("{}", () => sample(skus)) ?? "";
  }

  changed() {
    const { form, edits } = this;
    edits.state = { ...edits.state, note: form.elements.note.value };
    edits.save();
    const fill = (name, value, shown) => {
      const label = form.querySelector(`[data-${name}]`);
      label.textContent = shown ? label.dataset[name].replace("{}", () => value) : "";
    };
    const { products, lines } = edits.state;
    const edited = Object.values(products).reduce((sum, { typed }) => sum + Object.keys(typed).length, 0);
    const elsewhere = edited - this.table.querySelectorAll("[data-typed]").length;
    fill("edited", edited, true);
    fill("elsewhere", elsewhere, elsewhere > 0);
    fill("faulty", sample(lines.map(({ sku }) => sku)), lines.length > 0);
    form.querySelector("#faulty-lines").hidden = lines.length === 0;
    form.querySelector('[data-command="dropEdits"]').hidden = edits.all.length === 0;
    form.querySelector("[data-preview]").disabled = this.pasting !== null || (edits.all.length === 0 && !this.editing);
    this.table.ariaBusy = this.pasting !== null;
  }
}

const form = document.getElementById("grid");
if (form) new Grid(form);
