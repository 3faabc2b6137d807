// While a form is on its way, a poll must not lead the page elsewhere. Changing
// one's password ends the session that the page's polls still use.
const PATIENCE_MS = 30000;
let submittedAt = -Infinity;

// On the window, this runs after every listener that may cancel the event.
addEventListener("submit", (event) => {
  if (!event.defaultPrevented) submittedAt = performance.now();
});

document.addEventListener("htmx:beforeOnLoad", (event) => {
  const { xhr, requestConfig } = event.detail;
  const leaving = performance.now() - submittedAt < PATIENCE_MS;
  if (leaving && requestConfig.verb === "get" && xhr.getResponseHeader("HX-Redirect")) event.preventDefault();
});
