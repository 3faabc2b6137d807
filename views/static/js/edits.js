// What a person has changed and not yet applied, with what they saw at the time.
// The grid, the product form and a sale's row all keep their edits here, and
// send them as one parameter, which web/console/internal/edits reads.
//
// What was seen is recorded when a field is first changed, and lasts as long as
// the change. A page that is drawn again shows newer values; if those replaced
// it, a colleague's edit would be overwritten with no conflict.
import { warnBeforeLeaving } from "./unsaved.js";

const NOTHING = { products: {}, lines: [] };
const storageKey = (name) => `edits:${name}`;

export const referrerPath = () => URL.parse(document.referrer)?.pathname;

export class Edits {
  // The state is replaced and never changed in place, so undo can keep old ones.
  // products holds an edit by id. lines are pasted ones that only the preview can explain.
  state = NOTHING;
  #key;
  allowLeaving = warnBeforeLeaving(() => this.all.length > 0);

  // A refusal brings back the edits that were sent. The tab's own come back after
  // Back, a reload or a new sign-in, or if the page continues them. A page that is
  // opened afresh starts with none.
  constructor(form, { continues = false } = {}) {
    this.#key = storageKey(form.dataset.edits);
    const revisited = performance.getEntriesByType("navigation")[0].type !== "navigate";
    if (form.dataset.refused) {
      const { products = [], lines = [] } = Object.groupBy(JSON.parse(form.dataset.refused), ({ line }) => (line ? "lines" : "products"));
      this.state = { products: Object.fromEntries(products.map((edit) => [edit.id, { seen: {}, ...edit }])), lines };
      history.replaceState(null, ""); // makes the entry a GET, so Back and reload do not post again
    } else if (continues || revisited || referrerPath() === "/sign-in") {
      this.state = JSON.parse(sessionStorage.getItem(this.#key)) ?? NOTHING;
    }
    this.save();

    form.addEventListener("submit", () => this.allowLeaving());
    // A page from the back-forward cache has missed whatever happened since.
    addEventListener("pageshow", ({ persisted }) => {
      if (!persisted) return;
      this.allowLeaving();
      location.reload();
    });
  }

  get all() {
    return [...Object.values(this.state.products), ...this.state.lines];
  }

  typed(product, field) {
    return this.state.products[product.id]?.typed[field];
  }

  seen(product, field) {
    return this.state.products[product.id]?.seen[field];
  }

  // Records [product, field, text] triples, where a product is {id, version,
  // stored}. A text of undefined drops the field's edit.
  set(changes) {
    const products = { ...this.state.products };
    for (const [{ id, version, stored }, field, text] of changes) {
      const edit = structuredClone(products[id]) ?? { id, version, seen: {}, typed: {} };
      if (text === undefined) {
        delete edit.typed[field];
        delete edit.seen[field];
      } else {
        if (edit.typed[field] === undefined) edit.seen[field] = stored[field];
        edit.typed[field] = text;
      }
      edit.seen.currency ??= stored.currency; // it gives a typed amount its meaning
      if (Object.keys(edit.typed).length > 0) products[id] = edit;
      else delete products[id];
    }
    this.state = { ...this.state, products };
  }

  clear() {
    this.state = NOTHING;
  }

  save() {
    sessionStorage.setItem(this.#key, JSON.stringify(this.state));
  }

  // The value of the form's "edits" parameter.
  encode() {
    return JSON.stringify(this.all);
  }
}

// Once their draft is applied or discarded, Back must not bring the edits up again.
for (const form of document.querySelectorAll("[data-ends-edits]")) {
  form.addEventListener("submit", () => sessionStorage.removeItem(storageKey(form.dataset.endsEdits)));
}
