// The text that spreadsheets put on the clipboard, and take from it.

// Spreadsheets copy rows on lines and cells between tabs, and put quotes around
// a cell that holds either. Quotes around both are a stray one and an inch mark,
// and would give one row another's price.
export function parseBlock(text) {
  const rows = [[]];
  const cells = /(?:"((?:[^"\t]|"")*|(?:[^"\n]|"")*)"|([^\t\n]*))(\t|\n)/gy;
  for (const [, quoted, plain, end] of text.replace(/\r\n?/g, "\n").replace(/\n?$/, "\n").matchAll(cells)) {
    rows.at(-1).push(withoutApostrophe(quoted?.replaceAll('""', '"') ?? plain));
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

const withoutApostrophe = (text) => text.replace(/^'(?=[=+\-@])/, "");
