// Two door signs on a page, to be cut apart.

#import "style.typ": *
#show: paper
#set page("a4", margin: 0mm)
#set par(spacing: 0.9em, leading: 0.5em)
#set list(spacing: 0.8em)
#show heading: set text(1.35em, fill: brand)
#show heading: set block(below: 0.7em)

#let sign = block(width: 100%, height: 100%, inset: 10mm, block(
  width: 100%,
  height: 100%,
  inset: 8mm,
  radius: 4mm,
  stroke: 2pt + brand,
  align(horizon, fitted(
    {
      text(9pt, notices)
      heading(data.title)
      par(strong(data.lead))
      list(..data.points)
      par(text(0.75em, fill: muted, data.home))
    },
    18pt,
  )),
))
#grid(rows: (1fr, 1fr), sign, grid.hline(stroke: (paint: muted, thickness: 0.5pt, dash: "dashed")), sign)
