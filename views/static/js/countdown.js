// Counts down from what the server said was left, on the browser's monotonic
// clock, so a wrong wall clock here cannot bend a countdown.
const deadlines = new WeakMap();

function clock(ms) {
  const seconds = Math.ceil(ms / 1000);
  const pad = (n) => String(n).padStart(2, "0");
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(seconds % 60)}`;
}

function tick() {
  for (const element of document.querySelectorAll("[data-remaining-ms]")) {
    if (!deadlines.has(element)) deadlines.set(element, performance.now() + Number(element.dataset.remainingMs));
    const left = Math.max(0, deadlines.get(element) - performance.now());
    if (element instanceof HTMLProgressElement) element.value = left;
    else if (element.textContent !== clock(left)) element.textContent = clock(left);
  }
}

document.addEventListener("htmx:load", tick);
setInterval(tick, 250);
tick();
