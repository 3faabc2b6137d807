// No poll redraws what is being pressed, which would lose the click.
//
// A region marked data-holds-still also skips a refresh during a press elsewhere or
// while its text is selected, and keeps the keyboard's place and its tables' sideways scroll.
const FOCUSABLE = "a[href], button, [tabindex]";
let pressed = null;

addEventListener("pointerdown", ({ target }) => (pressed = target), true);
addEventListener("keydown", ({ target, key }) => key === " " && target.matches("button") && (pressed = target), true);
for (const end of ["pointerup", "pointercancel", "contextmenu", "keyup", "blur"]) addEventListener(end, (event) => {
  if (end !== "blur" || event.target === window) pressed = null;
}, true);

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const region = detail.target;
  const marked = region.matches("[data-holds-still]");
  const selection = getSelection();
  const selected = !selection.isCollapsed && region.contains(selection.anchorNode);
  const polled = detail.requestConfig.elt.getAttribute("hx-trigger")?.startsWith("every");
  if (polled && (marked ? pressed || selected : region.contains(pressed))) {
    detail.shouldSwap = false;
    return;
  }
  if (!marked) return;
  const place = [...region.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  const scrolls = [...region.querySelectorAll(".table-scroll")].map((table) => table.scrollLeft);
  queueMicrotask(() => { // htmx swaps as soon as this event is over
    region.querySelectorAll(FOCUSABLE)[place]?.focus({ preventScroll: true });
    region.querySelectorAll(".table-scroll").forEach((table, i) => (table.scrollLeft = scrolls[i] ?? 0));
  });
});
