// One page for a resident or their family: the leaflet, or the consent form.

#import "style.typ": *
#show: paper
#set page("a4", margin: (x: 17mm, top: 15mm, bottom: 18mm), footer: text(8pt, fill: muted)[#data.home #h(1fr) #data.made])
#set par(spacing: 0.85em, leading: 0.55em)
#set list(spacing: 0.7em)
#show heading.where(level: 1): set block(above: 0.6em, below: 0.6em)
#show heading.where(level: 1): set text(1.3em)
#show heading.where(level: 2): set text(0.92em, fill: brand)
#show heading.where(level: 2): set block(above: 1.2em, below: 0.7em)

#let blanks(row) = block(above: 0.7em, grid(
  columns: (1fr,) * row.len(),
  column-gutter: 1.2em,
  row-gutter: 0.35em,
  ..row.map(((_, filled)) => grid.cell(align: bottom, stroke: (bottom: 0.5pt + muted), inset: (top: 0.9em, bottom: 0.3em))[#filled#hide[X]]),
  ..row.map(((label, _)) => text(0.8em, fill: muted, label)),
))
#let tick(label) = grid(columns: 2, gutter: 0.6em, square(size: 0.95em, stroke: 0.7pt + ink), pad(top: 0.12em, label))

#let body = {
  notices
  text(fill: brand, strong(data.home))
  heading(data.title)
  par(data.lead)
  for section in data.sections {
    heading(level: 2, section.title)
    if "points" in section { list(..section.points) }
    for label in section.at("ticks", default: ()) { tick(label) }
    for row in section.at("blanks", default: ()) { blanks(row) }
  }
}
#fitted(body, 13pt)
