// What every page does: notices that it is cut off, confirms, and shows toasts.
const offline = document.getElementById("offline");
const TOAST_MS = 8000;

// A page that cannot reach the server must not pass for a quiet one.
document.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
  if (offline && xhr.status > 0) offline.hidden = xhr.status < 502;
});
for (const failure of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, () => offline && (offline.hidden = false));
}

// An error page from a proxy is not ours to swap in.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.xhr.status >= 500 && !detail.xhr.getResponseHeader("HX-Retarget")) detail.shouldSwap = false;
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit-on-change]")) target.form.requestSubmit();
});

document.addEventListener("htmx:load", ({ target }) => {
  if (target.parentElement?.id === "toasts") setTimeout(() => target.remove(), TOAST_MS);
});

document.querySelector('[aria-invalid="true"]')?.focus();

// A dialog whose form was refused comes back open.
document.querySelector("[popover][data-open]")?.showPopover();
