// Draws each figure that the page carries, in the colours of the current scheme.

function draw(element) {
  const style = getComputedStyle(element);
  const colour = (name) => style.getPropertyValue(`--${name}`).trim();
  const { data, layout } = JSON.parse(document.getElementById(element.dataset.figure).textContent);

  for (const trace of data) {
    trace.marker = { ...trace.marker, color: colour(`series-${trace.meta}`), line: { width: 0 } };
    if (trace.meta === "unreported") {
      trace.marker.pattern = { shape: "/", size: 5, solidity: 0.25, bgcolor: colour("card"), fgcolor: trace.marker.color };
    }
  }
  for (const axis of [layout.xaxis, layout.yaxis, layout.yaxis2]) {
    axis.gridcolor = axis.zerolinecolor = axis.tickcolor = colour("line");
  }
  layout.paper_bgcolor = layout.plot_bgcolor = colour("card");
  layout.font = { family: style.fontFamily, size: 13, color: colour("muted") };
  Plotly.react(element, data, layout, { displayModeBar: false, responsive: true });
}

const drawAll = () => document.querySelectorAll("[data-figure]").forEach(draw);

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
drawAll();
