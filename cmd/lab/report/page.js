// Draws each experiment's charts, under one set of tick boxes for their lines.
const COLOURS = ["#0b7a6b", "#2f6fdd", "#d93a2b", "#e08a00", "#8a4fc7", "#c2379a", "#7a5230",
  "#12a5c4", "#7d9a12", "#1c2430", "#f0788c", "#5c6bc0", "#8b95a3", "#4cc38a", "#c9b458"];
const HEIGHT = 270;
const AXIS = { stroke: "#5b6675", grid: { stroke: "#eef0f3", width: 1 }, ticks: { show: false }, labelFont: "12px system-ui" };

// A median would erase a burst that comes at another moment in each run.
function mean(runs) {
  return runs.length ? runs.reduce((sum, value) => sum + value) / runs.length : null;
}

function add(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function draw(figure, chart, lines) {
  const range = (_, least, most) => (chart.title.endsWith("%") ? [Math.floor(least), 100] : [0, most * 1.05 || 1]);
  const plot = new uPlot({
    width: figure.clientWidth,
    height: HEIGHT,
    legend: { show: false },
    cursor: { show: false },
    scales: { x: { time: false, distr: chart.log_x ? 3 : 1 }, y: { range } },
    axes: [{ ...AXIS, label: chart.x_title, size: 30, labelSize: 20 }, { ...AXIS, size: 58 }],
    series: [{}, ...chart.lines.map(({ title }) => ({ label: title, width: 2, points: { show: false }, ...lines.get(title) }))],
  }, [chart.x, ...chart.lines.map((line) => line.figures.map(mean))], figure);
  new ResizeObserver(() => plot.setSize({ width: figure.clientWidth, height: HEIGHT })).observe(figure);
  return plot;
}

for (const holder of document.querySelectorAll("[data-charts]")) {
  const charts = JSON.parse(holder.dataset.charts);
  const lines = new Map();
  for (const chart of charts) {
    const show = (title) => chart.shown?.includes(title) ?? true;
    for (const { title } of chart.lines.toSorted((a, b) => show(b.title) - show(a.title))) {
      if (!lines.has(title)) lines.set(title, { stroke: COLOURS[lines.size % COLOURS.length], show: show(title) });
    }
  }

  const picker = add(holder, "div", { className: "picker" });
  const grid = add(holder, "div", { className: "plots" });
  const plots = charts.map((chart) => {
    const figure = add(grid, "figure");
    add(figure, "figcaption", { textContent: chart.title });
    return draw(figure, chart, lines);
  });

  for (const [title, { stroke, show }] of lines) {
    const label = add(picker, "label");
    const box = add(label, "input", { type: "checkbox", checked: show });
    add(label, "b").style.background = stroke;
    label.append(title);
    box.onchange = () => {
      for (const plot of plots) {
        const index = plot.series.findIndex((series) => series.label === title);
        if (index > 0) plot.setSeries(index, { show: box.checked });
      }
    };
  }
}
