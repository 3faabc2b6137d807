// Where a pasted block goes. One whose first column looks like SKUs is a list,
// whose lines find their products in the whole catalogue. Any other block is
// written by position, from the selected cell.
import { parseCell } from "./grid-cells.js";

const fold = (text) => text.trim().toLowerCase();
const isBlank = (texts) => texts.every((text) => text.trim() === "");
const looksLikePrice = (text) => /^(\p{Sc}|[A-Z]{3} )?\s*\d[\d.,' ]*(\p{Sc}|元| [A-Z]{3})?$/u.test(text.normalize("NFKC").trim());
// MUG-0001 and TEA-25 have one shape.
const shapeOf = (text) => fold(text).replace(/^'/, "").replace(/\p{L}+/gu, "a").replace(/\d+/g, "9");

export class Paster {
  // texts are the questions and limits that the page gives. report shows one of its notices.
  constructor(cells, texts, report) {
    Object.assign(this, { cells, texts, report });
  }

  // Pastes rows of texts into the selected range. Returns the last cell written
  // by position, if any.
  async paste(block, range) {
    const [[start]] = range;
    const width = block.reduce((most, texts) => Math.max(most, texts.length), 0);
    if (block.length > Number(this.texts.maxLines)) return this.report("tooMany");
    if (width === 1 && start.cellIndex === 0) return this.report("noValues");
    if (width === 1 && block.length === 1) return void this.#write(range.flat().map((cell) => [cell, block[0][0]]));
    if (width === 1) return this.#areSKUs(block.flat()) && !confirm(this.texts.askSkus) ? undefined : this.#byPosition(block, start);

    const headed = this.#columnsNamedBy(block[0]);
    const isRead = (_, j) => !headed || j >= headed.length || headed[j];
    const lines = block.map(([sku, ...values], i) => ({ line: i + 1, sku: sku.trim(), values: values.filter(isRead) })).slice(headed ? 1 : 0).filter(({ sku, values }) => !isBlank([sku, ...values]));
    const products = await findProducts(lines.map(({ sku }) => sku)).catch(() => null);
    if (!products) return this.report("lookupFailed");
    lines.forEach((line, i) => (line.product = products[i]));
    if (!headed && start.cellIndex > 0 && !this.#startWithSKUs(lines, start)) {
      // Whole numbers of which some are SKUs may be a list with many unknown ones.
      const mayBeSKUs = products.some(Boolean) && lines.every(({ sku }) => /^\d*$/.test(sku));
      return mayBeSKUs && !confirm(this.texts.askSkus) ? undefined : this.#byPosition(block, start);
    }

    const { columns } = this.cells;
    const first = start.cellIndex || (width === 2 ? columns.findIndex(({ field }) => field === "price") : 1);
    const unread = block[0].slice(1).filter((heading, j) => !isRead(heading, j));
    if (unread.length > 0) this.report("unread", unread);
    return this.#asList(lines, headed?.filter(Boolean) ?? columns.slice(first, first + width - 1));
  }

  get #skusHere() {
    return this.cells.rows.map(([head]) => head.dataset.sku);
  }

  #areSKUs(texts) {
    const here = new Set(this.#skusHere.map(fold));
    return texts.filter((text) => here.has(fold(text))).length > texts.length / 2;
  }

  // A price may equal a numeric SKU by chance, so the first column is prices only
  // if more of it can be nothing else.
  #startWithSKUs(lines, start) {
    const shapes = new Set(this.#skusHere.map(shapeOf).filter((shape) => shape.includes("9")));
    // A code such as X17, 0042 or a barcode is no value for a column of numbers.
    const isCode = (text) => start.matches(".num") && /^'?(0\d+|\d{12,})$|^[\p{L}\d_-]*\p{L}[_-]?\d[\p{L}\d_-]*$/u.test(text);
    const [skus, others] = [[], []];
    for (const { sku, product } of lines) (product || shapes.has(shapeOf(sku)) || isCode(sku) ? skus : others).push(sku);
    return skus.length > 0 && skus.length >= others.filter(looksLikePrice).length;
  }

  // If the line is one of headings, returns the column of each. One that the grid
  // lacks, or that is named again, is undefined.
  #columnsNamedBy([first, ...headings]) {
    const [skuColumn, ...columns] = this.cells.columns;
    const named = headings.map((heading) => columns.find(({ field, label }) => [fold(field), fold(label)].includes(fold(heading))));
    if (fold(first) !== fold(skuColumn.label) || !named.some(Boolean)) return undefined;
    return named.map((column, j) => (named.indexOf(column) === j ? column : undefined));
  }

  // Asks before prices become names. columnsAndTexts are [column, text] pairs.
  #isMeant(columnsAndTexts) {
    const names = columnsAndTexts.filter(([{ field }, text]) => field === "name" && text.trim() !== "");
    return names.filter(([, text]) => looksLikePrice(text)).length <= names.length / 2 || confirm(this.texts.askNames);
  }

  #write(pairs) {
    if (!this.#isMeant(pairs.map(([cell, text]) => [this.cells.column(cell), text]))) return false;
    this.cells.write(pairs);
    return true;
  }

  #byPosition(block, start) {
    const cellAt = (i, j) => this.cells.rows[start.parentElement.sectionRowIndex + i]?.[start.cellIndex + j];
    const pairs = block.flatMap((texts, i) => texts.map((text, j) => [cellAt(i, j), text])).filter(([cell]) => cell);
    const leftOver = block.filter((texts, i) => texts.some((text, j) => text.trim() !== "" && !cellAt(i, j)));
    if (!this.#write(pairs)) return undefined;
    if (leftOver.length > 0) this.report("leftOver", leftOver.map(([first]) => first));
    return pairs.at(-1)[0];
  }

  // A line becomes edited cells, unless its SKU is unknown, its price is blank,
  // or another line disagrees. Those lines go to the preview as they are.
  #asList(lines, columns) {
    // A line that stops short clears nothing, but its missing price is a blank one.
    const pairsOf = ({ values }) => columns.map((column, j) => [column, values[j] ?? ""]).filter(([{ field }], j) => j < values.length || field === "price");
    if (!this.#isMeant(lines.flatMap(pairsOf))) return;
    for (const line of lines) {
      const values = pairsOf(line).map(([column, text]) => [column.field, parseCell(column, text) ?? (column.field === "price" ? "" : undefined)]);
      line.typed = Object.fromEntries(values.filter(([, value]) => value !== undefined));
    }
    const repeats = Map.groupBy(lines, ({ product }) => product?.id);
    const disputed = new Set([...repeats].filter(([, group]) => new Set(group.map(({ typed }) => JSON.stringify(typed))).size > 1).map(([id]) => id));
    const isGood = ({ product, typed }) => product && typed.price !== "" && !disputed.has(product.id);
    const [good, faulty] = [lines.filter(isGood), lines.filter((line) => !isGood(line))];

    const { cells } = this;
    const { edits } = cells;
    // What the page shows is what was seen, even if the lookup found a later version.
    const shown = new Map(cells.rows.map(([head]) => [cells.product(head).id, cells.product(head)]));
    const asSeen = (product) => shown.get(product.id) ?? product;
    const pasted = new Set(lines.map(({ sku }) => fold(sku)));
    cells.step(() => {
      cells.set(good.flatMap((line) => pairsOf(line).map(([column, text]) => [asSeen(line.product), column, text])));
      const earlier = edits.state.lines.filter(({ id, sku }) => id || !pasted.has(fold(sku)));
      const added = faulty.map(({ line, sku, typed, product }) => ({ line, sku, typed, ...(product && seenIn(asSeen(product), typed)) }));
      edits.state = { ...edits.state, lines: [...earlier, ...added] };
    });
    const leftOver = lines.filter(({ values }) => !isBlank(values.slice(columns.length)));
    if (leftOver.length > 0) this.report("leftOver", leftOver.map(({ sku }) => sku));
  }
}

function seenIn({ id, version, stored }, typed) {
  return { id, version, seen: Object.fromEntries([...Object.keys(typed), "currency"].map((field) => [field, stored[field]])) };
}

// Returns, for each SKU, its product or null.
async function findProducts(skus) {
  const response = await fetch("/products/grid/lookup", {
    method: "POST",
    body: new URLSearchParams({ skus: JSON.stringify(skus) }),
    redirect: "error", // to the sign-in page
    signal: AbortSignal.timeout(15_000),
  });
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}
