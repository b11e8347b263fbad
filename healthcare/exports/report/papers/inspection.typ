// The inspection pack: sections of figures, sentences and tables.

#import "style.typ": *
#show: paper
#let small(body) = text(7.5pt, fill: muted, body)
#set text(9.5pt)
#show heading.where(level: 1): set text(20pt)
#show heading.where(level: 2): set text(13pt, fill: brand)
#show heading.where(level: 2): set block(above: 1.8em, below: 0.8em)
#show heading.where(level: 3): set block(above: 1.5em, below: 0.5em)
#set table(inset: (x: 4pt, y: 4.5pt), stroke: (x, y) => (bottom: 0.5pt + if y == 0 { muted } else { rule }))
#set table.cell(breakable: false)
#set page(
  "a4",
  margin: (x: 16mm, top: 22mm, bottom: 20mm),
  header: small[#text(fill: brand, strong[Mien]) #h(1em) #data.title #h(1fr) #data.home · #data.days],
  footer: context small[#data.footer #strong(data.simulated) #h(1fr) #counter(page).display("1 / 1", both: true)],
)

#let figures(pairs) = block(sticky: true, grid(
  columns: (1fr,) * pairs.len(),
  column-gutter: 2mm,
  fill: wash,
  ..pairs.map(((label, _)) => grid.cell(inset: (rest: 7pt, bottom: 0pt), small(label))),
  ..pairs.map(((_, figure)) => grid.cell(inset: 7pt, text(13pt, strong(figure)))),
))

#notices
#heading(data.title)
#for sentence in data.sentences { par(sentence) }
#for caution in data.cautions { warning(caution) }
#block(above: 1.5em, outline(title: none, indent: 0pt, target: heading.where(level: 2)))

#for section in data.sections {
  block(breakable: false, above: 2em, sticky: section.tables != (), {
    heading(level: 2, section.title)
    if section.figures != () { figures(section.figures) }
    for sentence in section.sentences { par(sentence) }
  })
  for it in section.tables {
    heading(level: 3, it.title)
    if it.remark != "" { block(sticky: true, it.remark) }
    set text(8.5pt, hyphenate: true)
    table(
      columns: it.widths.map(width => width * 1fr),
      table.header(..it.heads.map(head => small(strong(head)))),
      ..it.rows.flatten().map(cell => text(hyphenate: false, cell)),
    )
  }
}
