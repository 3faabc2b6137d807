// Warns before a page is left with typed values that have not been sent.

// Returns a function that lets the page go, until something more is typed.
export function warnBeforeLeaving(hasUnsaved) {
  let leaving = false;
  addEventListener("beforeunload", (event) => !leaving && hasUnsaved() && event.preventDefault());
  addEventListener("input", () => (leaving = false));
  return () => (leaving = true);
}

const values = (form) =>
  JSON.stringify([...form.querySelectorAll("input:not([type=hidden]), select, textarea")].map(({ value, checked }) => [value, checked]));

// The forms of ui.Form.WarnsIfLeft. Each is looked up by its id, since htmx may
// replace it with one that shows what was typed.
for (const form of document.querySelectorAll("form[data-warns-if-left]")) {
  const saved = form.dataset.warnsIfLeft === "refused" ? null : values(form);
  const allowLeaving = warnBeforeLeaving(() => {
    const shown = document.getElementById(form.id);
    return shown && values(shown) !== saved;
  });

  // Whoever has confirmed a removal is not asked again.
  addEventListener("submit", ({ target, submitter, defaultPrevented }) => {
    if (!defaultPrevented && (target.id === form.id || submitter?.dataset.confirm)) allowLeaving();
  });
  // The server leads on once the form is saved or has no more use, or to sign in.
  document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
    const next = detail.xhr.getResponseHeader("HX-Redirect");
    if (next && !next.startsWith("/sign-in")) allowLeaving();
  });
}
