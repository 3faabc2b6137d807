// Connects the form of one product, or of its row in a sale, to edits.js.
import { Edits } from "./edits.js";

function connect(form) {
  const product = JSON.parse(form.dataset.product);
  const inputs = Object.keys(product.stored).map((field) => form.elements[field]).filter(Boolean);
  const edits = new Edits(form);
  const differs = (input) => input.value !== product.stored[input.name];
  const amounts = inputs.filter(({ inputMode }) => inputMode === "decimal");

  const record = (changed) => {
    // In another currency the same number is another sum, so it counts as typed.
    const newCurrency = form.elements.currency && differs(form.elements.currency);
    const text = (input) => (differs(input) || (newCurrency && amounts.includes(input)) ? input.value : undefined);
    edits.set([...new Set([...changed, ...amounts])].map((input) => [product, input.name, text(input)]));
    edits.save();
  };

  for (const input of inputs) input.value = edits.typed(product, input.name) ?? input.value;
  record(inputs.filter((input) => edits.typed(product, input.name) !== undefined));
  const loaded = new Map(inputs.map((input) => [input, input.value]));

  form.addEventListener("input", ({ target }) => inputs.includes(target) && record([target]));
  form.addEventListener("formdata", ({ formData }) => {
    if (product.id === 0) return; // a new product needs every field
    record(inputs.filter((input) => input.value !== loaded.get(input))); // also what sent no input event
    for (const { name } of inputs) formData.delete(name);
    formData.set("edits", JSON.stringify([edits.state.products[product.id]].filter(Boolean)));
  });
}

const form = document.querySelector("form[data-product]");
if (form) connect(form);
