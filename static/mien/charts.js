// Draws each figure that the page carries inside the frame that they share, in the colours of the current scheme.

const carried = (id) => JSON.parse(document.getElementById(id).textContent);

function draw(element) {
  const style = getComputedStyle(element);
  const colour = (name) => style.getPropertyValue(`--${name}`).trim();
  const frame = carried("frame");
  const figure = carried(element.dataset.figure);
  const data = [...figure.data, ...frame.data];

  for (const trace of data) {
    if (trace.type === "heatmap") {
      trace.customdata = trace.z.map((_, hour) => frame.labels.map((day) => `${day}, ${String(hour).padStart(2, "0")}:00`));
      trace.colorscale = frame.heatStops.map((stop, index) => [stop, colour(`heat-${index}`)]);
      continue;
    }
    const color = colour(`series-${trace.meta}`);
    trace.customdata ??= trace.x.map((x) => frame.labels[x]);
    trace.marker = { ...trace.marker, color, line: { width: trace.meta.endsWith("thin") ? 1.5 : 0 } };
    trace.line = { ...trace.line, color };
    trace.fillcolor = color;
    if (trace.meta === "unreported") {
      trace.marker.pattern = { shape: "/", size: 5, solidity: 0.25, bgcolor: colour("card"), fgcolor: color };
    }
  }

  const layout = {
    ...frame.layout,
    yaxis: { ...frame.layout.yaxis, ...figure.layout.yaxis },
    shapes: [...frame.layout.shapes, ...figure.layout.shapes],
    paper_bgcolor: colour("card"),
    plot_bgcolor: colour("card"),
    font: { family: style.fontFamily, size: 13, color: colour("muted") },
    hoverlabel: { align: "left", bgcolor: colour("ink"), bordercolor: colour("ink"), font: { color: colour("card") } },
  };
  for (const axis of [layout.xaxis, layout.yaxis]) axis.gridcolor = axis.zerolinecolor = axis.tickcolor = colour("line");
  for (const shape of layout.shapes) shape.line.color = colour("ink");
  if (data.some((trace) => trace.yaxis === "y3")) {
    // A tint keeps the marks from being taken for points at the top of the scale.
    const strip = { xref: "paper", x0: 0, x1: 1, yref: "y3 domain", y0: 0, y1: 1 };
    layout.shapes.push({ type: "rect", ...strip, layer: "below", fillcolor: colour("page"), line: { width: 0 } });
  }
  Plotly.react(element, data, layout, { displayModeBar: false, responsive: true });
}

// A year's tables are fetched when they are opened. If that fails, the link to each is still there.
for (const link of document.querySelectorAll("[data-table]")) {
  link.closest("details").addEventListener("toggle", async () => {
    const page = await fetch(link.href).then((reply) => reply.text(), () => "");
    const table = new DOMParser().parseFromString(page, "text/html").querySelector(".wide:has(.numbers)");
    if (table) link.replaceWith(table);
  }, { once: true });
}

const drawAll = () => document.querySelectorAll("[data-figure]").forEach(draw);

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
drawAll();
