// A region marked data-holds-still refreshes itself without getting in the way:
// it skips a refresh during a click or while its text is selected, and keeps
// the keyboard's place and its tables' sideways scroll.
const FOCUSABLE = "a[href], button, [tabindex]";
let pressed = false;

addEventListener("pointerdown", () => (pressed = true), true);
for (const end of ["pointerup", "pointercancel", "blur"]) addEventListener(end, (event) => {
  if (end !== "blur" || event.target === window) pressed = false;
}, true);

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const region = detail.target;
  if (!region.matches("[data-holds-still]")) return;
  const selection = getSelection();
  const polled = detail.requestConfig.elt.getAttribute("hx-trigger")?.startsWith("every");
  if (polled && (pressed || (!selection.isCollapsed && region.contains(selection.anchorNode)))) {
    detail.shouldSwap = false;
    return;
  }
  const place = [...region.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  const scrolls = [...region.querySelectorAll(".table-scroll")].map((table) => table.scrollLeft);
  queueMicrotask(() => { // htmx swaps as soon as this event is over
    region.querySelectorAll(FOCUSABLE)[place]?.focus({ preventScroll: true });
    region.querySelectorAll(".table-scroll").forEach((table, i) => (table.scrollLeft = scrolls[i] ?? 0));
  });
});
