// Draws each ui.Chart with uPlot. A chart that is swapped for one of the same
// id keeps its plot and only takes the new data, so hovering survives a refresh.
const plots = new Map();
const LEGEND_LINE = 24;
const NARROW = 400; // below this width the legend needs a second line
const MINUTE = 60, HOUR = 3600, DAY = 86400;
// uPlot's own steps jump from one minute to five, which leaves a small chart one
// tick, and go below a second, which repeats labels.
const TIME_STEPS = [1, 2, 5, 10, 15, 30].flatMap((n) => [n, n * MINUTE])
  .concat([1, 2, 3, 6, 12].map((n) => n * HOUR), [1, 2, 7, 30].map((n) => n * DAY)).sort((a, b) => a - b);
const FONT = `11px ${getComputedStyle(document.body).fontFamily}`;
const numbers = new Intl.NumberFormat(document.documentElement.lang, { maximumFractionDigits: 2 });
const gravity = ({ tone }) => ["warn", "bad"].indexOf(tone);

// A canvas understands neither variables nor light-dark(), so let CSS resolve them.
function colour(name, alpha = 1) {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.color = `var(--${name === "neutral" ? "muted" : name})`;
  const resolved = getComputedStyle(probe).color;
  probe.remove();
  return resolved.replace(")", `, ${alpha})`);
}

function timeFormat(timeZone, span, step) {
  const parts = span > DAY ? { month: "short", day: "numeric" } : {};
  if (step < DAY) Object.assign(parts, { hour: "2-digit", minute: "2-digit" });
  if (step < MINUTE) parts.second = "2-digit";
  const format = new Intl.DateTimeFormat(document.documentElement.lang, { timeZone, hourCycle: "h23", ...parts });
  return (seconds) => format.format(seconds * 1000);
}

// Where labels would overlap, the gravest stays and counts the others, so that
// a surge is never put down to the harmless batch just before the flush.
function labelsFor(marks, halfWidth, right) {
  const labels = [];
  for (const mark of marks.toSorted((a, b) => gravity(b) - gravity(a) || a.at - b.at)) {
    const half = halfWidth(`${mark.label} +9`);
    const centre = Math.min(mark.x, right - half);
    const neighbour = labels.find((label) => Math.abs(label.centre - centre) < label.half + half);
    if (neighbour) neighbour.text = `${neighbour.label} +${++neighbour.others}`;
    else labels.push({ ...mark, text: mark.label, centre, half, others: 0 });
  }
  return labels;
}

function drawMarks(plot, allMarks) {
  const { ctx, bbox } = plot;
  const scale = devicePixelRatio;
  const marks = allMarks
    .map((mark) => ({ ...mark, x: Math.round(plot.valToPos(mark.at, "x", true)) }))
    .filter(({ x }) => x >= bbox.left && x <= bbox.left + bbox.width);
  ctx.save();
  ctx.font = FONT.replace("11", 11 * scale);
  ctx.textAlign = "center";
  ctx.textBaseline = "bottom";
  ctx.lineWidth = scale;
  ctx.setLineDash([3 * scale, 3 * scale]);
  for (const mark of marks.toSorted((a, b) => gravity(a) - gravity(b))) {
    ctx.strokeStyle = colour(mark.tone);
    ctx.beginPath();
    ctx.moveTo(mark.x, bbox.top);
    ctx.lineTo(mark.x, bbox.top + bbox.height);
    ctx.stroke();
  }
  for (const label of labelsFor(marks, (text) => ctx.measureText(text).width / 2 + scale, ctx.canvas.width)) {
    ctx.fillStyle = colour(label.tone);
    ctx.fillText(label.text, label.centre, bbox.top - 2 * scale);
  }
  ctx.restore();
}

function create(entry) {
  const { spec } = entry;
  const withUnit = (value) => (value == null ? "–" : numbers.format(value) + spec.unit);
  const span = (plot) => plot.scales.x.max - plot.scales.x.min;
  const axis = { font: FONT, stroke: colour("muted"), ticks: { show: false }, grid: { stroke: colour("line"), width: 1 } };
  const moments = new Intl.DateTimeFormat(document.documentElement.lang, { timeZone: spec.zone, hourCycle: "h23", dateStyle: "medium", timeStyle: "medium" });
  const paths = { steps: uPlot.paths.stepped({ align: 1 }), bars: uPlot.paths.bars({ size: [0.85, 60], align: 1 }) };
  return new uPlot({
    width: 300,
    height: 150,
    padding: [18, 24, 0, 0],
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), spec.zone),
    cursor: { y: false, drag: { x: false } },
    legend: { markers: { width: 0, fill: (_, i) => colour(spec.series[i - 1].tone) } },
    scales: { y: { range: (_, __, max) => [0, entry.spec.max || (max || 1) * 1.1] } },
    axes: [
      {
        ...axis,
        size: 26,
        grid: { show: false },
        incrs: TIME_STEPS,
        space: (_, __, from, to) => (to - from > DAY ? 100 : 64),
        values: (plot, ticks, _, __, step) => ticks.map(timeFormat(spec.zone, span(plot), step)),
      },
      { ...axis, size: 58, space: 34, values: (_, ticks) => ticks.map(withUnit) },
    ],
    series: [
      { label: spec.timeLabel, value: (_, seconds) => (seconds == null ? "" : moments.format(seconds * 1000)) },
      ...spec.series.map((series) => ({
        label: series.label,
        stroke: colour(series.tone),
        fill: series.fill ? colour(series.tone, series.shape === "bars" ? 0.55 : 0.12) : undefined,
        dash: series.dashed ? [5, 4] : undefined,
        width: series.shape === "bars" ? 0 : 1.75,
        paths: paths[series.shape],
        points: { show: false },
        value: (_, value) => (value == null ? "" : withUnit(value)),
      })),
    ],
    hooks: { draw: [(plot) => drawMarks(plot, entry.spec.marks ?? [])] },
  }, [[], ...spec.series.map(() => [])], entry.element);
}

function fit({ plot, element }) {
  const width = element.clientWidth;
  const height = element.clientHeight - (width < NARROW ? 2 : 1) * LEGEND_LINE;
  if (width !== plot.width || height !== plot.height) plot.setSize({ width, height });
}

function drawAll() {
  for (const element of document.querySelectorAll("[data-chart]")) {
    const entry = plots.get(element.id) ?? {};
    if (entry.element === element) continue;
    Object.assign(entry, { element, spec: JSON.parse(element.dataset.chart) });
    entry.plot ??= create(entry);
    plots.set(element.id, entry);
    element.append(entry.plot.root);
    entry.plot.setData([entry.spec.times, ...entry.spec.series.map((series) => series.values)]);
    fit(entry);
  }
}

document.addEventListener("htmx:afterSwap", drawAll);
addEventListener("resize", () => plots.forEach(fit));
drawAll();
