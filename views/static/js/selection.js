// Which products are selected, and the rule typed for them. Both last across
// pages, searches and the preview, until the rule is applied.
import { referrerPath } from "./edits.js";

const KEY = "selection";
const numbers = new Intl.NumberFormat(document.documentElement.lang);

class Selection {
  constructor(bar) {
    this.bar = bar;
    // With all, ids are the exceptions to it.
    const { ids = [], all = null, rule = {} } = JSON.parse(sessionStorage.getItem(KEY)) ?? {};
    Object.assign(this, { ids: new Set(ids), all });
    for (const field of this.fields) if (field.name in rule) field[field.type === "checkbox" ? "checked" : "value"] = rule[field.name];
    if ("plansSale" in bar.dataset) bar.elements.timed.checked = true;
    if (bar.dataset.selects) this.selectPasted();
    if (bar.dataset.reprices) this.startRepricing();
    this.listen();
    this.show();
  }

  // Pasted SKUs lead here. A reload keeps what was unticked since.
  selectPasted() {
    const url = new URL(location);
    url.searchParams.delete("select");
    history.replaceState(history.state, "", url);
    this.reset({ matching: this.list.matching, count: Number(this.bar.querySelector("[data-select-all]")?.dataset.selectAll) || 0 });
  }

  // New costs lead here. A reload, or coming back from the preview, keeps what was chosen since.
  startRepricing() {
    const { bar, list } = this;
    const url = new URL(location);
    url.searchParams.delete("reprice");
    history.replaceState(history.state, "", url);
    this.reset({ matching: list.matching, count: Number(bar.dataset.reprices) || 0 });
    bar.reset();
    bar.elements.op.value = "margin";
    queueMicrotask(() => bar.elements.value.focus());
  }

  get fields() {
    return [...this.bar.elements].filter(({ name }) => name);
  }

  get boxes() {
    return [...document.querySelectorAll("[data-tick]")];
  }

  get list() {
    return document.getElementById("results").dataset;
  }

  get count() {
    return this.all ? this.all.count - this.ids.size : this.ids.size;
  }

  listen() {
    const { bar } = this;
    document.addEventListener("click", ({ target, shiftKey }) => {
      if (target.matches("[data-tick]")) this.tick(shiftKey ? this.rangeTo(target) : [target], target.checked);
      else if (target.matches("[data-tick-page]")) this.tick(this.boxes, target.checked);
      else if (target.matches("[data-select-all]")) this.reset({ matching: this.list.matching, count: Number(target.dataset.selectAll) });
      else if (target.matches("[data-clear]")) this.reset(null);
      else return;
      this.last = target;
      this.show();
      // The button has just hidden itself, and the number is what comes next.
      if (target.matches("[data-select-all]")) bar.elements.value.focus();
    });
    document.addEventListener("htmx:afterSettle", ({ target }) => target.matches("#results, #select-all *") && this.show());
    bar.addEventListener("input", ({ target }) => {
      target.removeAttribute("aria-invalid");
      this.show();
    });
    bar.addEventListener("htmx:configRequest", ({ target, detail }) => {
      if (target !== bar) return;
      const ids = [...this.ids].join();
      Object.assign(detail.parameters, this.all ? { matching: this.all.matching, except: ids } : { ids });
    });
    bar.addEventListener("htmx:afterSwap", () => {
      const invalid = [...bar.querySelectorAll("[data-invalid-field]")].map(({ dataset }) => bar.elements[dataset.invalidField]).filter(Boolean);
      for (const field of invalid) field.setAttribute("aria-invalid", "true");
      invalid[0]?.focus();
    });
  }

  // The boxes from the one last clicked to this one.
  rangeTo(box) {
    const { boxes } = this;
    const ends = [boxes.indexOf(box), boxes.indexOf(this.last)].filter((i) => i >= 0);
    return boxes.slice(Math.min(...ends), Math.max(...ends) + 1);
  }

  tick(boxes, on) {
    for (const { dataset } of boxes) this.ids[on === !this.all ? "add" : "delete"](dataset.tick);
  }

  reset(all) {
    Object.assign(this, { ids: new Set(), all });
  }

  // An export takes the selection if there is one, and else every match.
  narrowExports(ids) {
    const { all, count, list } = this;
    const selection = count === 0 ? list.matching : all ? `${all.matching}&except=${ids}` : `ids=${ids}`;
    for (const link of document.querySelectorAll("#results .exports a")) {
      link.search = `${selection}&format=${new URLSearchParams(link.search).get("format")}`.replace(/^&/, "");
    }
    for (const label of document.querySelectorAll("[data-exports-selection]")) label.hidden = count === 0;
  }

  show() {
    // "All matches" of one search must not pass for those of another.
    if (this.all && (this.all.matching !== this.list.matching || this.count <= 0)) this.reset(null);
    const { bar, boxes, all, count } = this;
    for (const box of boxes) box.checked = this.ids.has(box.dataset.tick) === !all;
    const here = boxes.filter(({ checked }) => checked).length;
    for (const box of document.querySelectorAll("[data-tick-page]")) Object.assign(box, { checked: here === boxes.length, indeterminate: here > 0 && here < boxes.length });

    bar.hidden = count === 0;
    for (const [name, n] of Object.entries({ selected: count, elsewhere: count - here })) {
      const label = bar.querySelector(`[data-${name}]`);
      label.textContent = n > 0 ? label.dataset[name].replace("{}", numbers.format(n)) : "";
    }
    const matches = Number(bar.querySelector("[data-select-all]")?.dataset.selectAll);
    bar.querySelector("#select-all").hidden = all ? this.ids.size === 0 : here === matches && here === count;
    const ids = [...this.ids].join();
    bar.querySelector("[data-grid]").search = all ? `${all.matching}&sort=${encodeURIComponent(this.list.sort)}&except=${ids}` : `ids=${ids}`;
    this.narrowExports(ids);

    // What is out of sight is also left out of the rule.
    const { more, timed } = bar.elements;
    for (const [id, open] of Object.entries({ "rule-more": more.checked, "rule-sale": timed.checked, "rule-note": more.checked || timed.checked })) {
      Object.assign(bar.elements[id], { hidden: !open, disabled: !open });
    }
    bar.elements.status.disabled = timed.checked;

    const rule = Object.fromEntries(this.fields.map((field) => [field.name, field.type === "checkbox" ? field.checked : field.value]));
    sessionStorage.setItem(KEY, JSON.stringify(count > 0 ? { ids: [...this.ids], all, rule } : {}));
  }
}

const bar = document.getElementById("rule");
if (bar) new Selection(bar);

const apply = document.querySelector('[data-apply="rule"], [data-apply="grid"]');
apply?.form.addEventListener("submit", () => sessionStorage.removeItem(KEY));

// From a preview, the page before still has the selection or the edits.
const again = document.querySelector("[data-edit-again]");
if (again && /^\/(products|products\/grid|sales\/\d+\/row)$/.test(referrerPath())) {
  again.hidden = false;
  again.addEventListener("click", () => fetch(again.dataset.editAgain, { method: "POST", redirect: "manual" }).finally(() => history.back()));
}

document.addEventListener("keydown", (event) => {
  const search = document.querySelector("[data-search]");
  if (event.key !== "/" || !search || event.target.matches("input:not([type=checkbox]), select, textarea")) return;
  event.preventDefault();
  search.select();
});
