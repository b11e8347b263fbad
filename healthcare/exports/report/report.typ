// Lays out what `pdf.contents` gives. Every word comes from there, already translated, and is only ever a string.

#let data = json(bytes(sys.inputs.data))
#let (ink, muted, rule, brand) = ("#1d2a2b", "#566465", "#dedfd9", "#1f6b66").map(rgb)
#let gutter = 14mm // Left of a chart, for its ticks.
#let small(body) = text(7.5pt, fill: muted, body)

#set document(title: data.title)
#set text(9.5pt, fill: ink, lang: data.language, font: json(bytes(sys.inputs.fonts)), fallback: false)
#set par(spacing: 0.9em)
#show heading.where(level: 1): set text(20pt)
#show heading.where(level: 2): set text(11.5pt, fill: brand)
#show heading.where(level: 2): set block(above: 1.5em, below: 0.8em)

// A word or a link may break anywhere, but only if it is wider than its line. Some scripts wrap without spaces already.
// A box has no direction, so none is put around a right-to-left word of any real length.
#let self-wrapping = "\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
#let right-to-left = "\p{Arabic}\p{Hebrew}"
#let long-word = "[^\s\u{2068}\u{2069}" + self-wrapping + right-to-left + "]{14,}|[" + right-to-left + "]{30,}"
#show regex(long-word): word => box(
  layout(line => if measure(word).width > line.width { word.text.clusters().join(h(0.001pt)) } else { word }),
)

#let whose = state("whose", none)
#set page(
  "a4",
  margin: (x: 16mm, top: 22mm, bottom: 20mm),
  header: small[#text(fill: brand, strong[Mien]) #h(1em) #data.title #h(1fr) #data.home · #data.days],
  footer: context small(grid(
    columns: (3fr, 2fr, auto),
    align: (start, end, end),
    gutter: 1em,
    [#data.footer \ #strong(data.simulated)], whose.get(), counter(page).display("1 / 1", both: true),
  )),
)

#let notice(body, wash, tone) = block(fill: rgb(wash), inset: 7pt, radius: 3pt, width: 100%, text(fill: rgb(tone), body))
#let warning(body) = notice(body, "#fdf1d9", "#845000")

#let drawn(drawing) = image(bytes(drawing.svg), width: drawing.width * 1mm, height: drawing.height * 1mm)

#let ticked(drawing, ticks) = grid(
  columns: (gutter, auto),
  block(width: 100%, height: drawing.height * 1mm, for (at, label) in ticks {
    place(right + horizon, dx: -1.5mm, dy: (0.5 - at) * 100%, small(label))
  }),
  drawn(drawing),
)

#let chart(it) = {
  set block(spacing: 2mm)
  v(2mm)
  ticked(it.drawing, it.ticks)
  ticked(it.coverage, ((0.5, data.coverage),))
  pad(left: gutter, {
    block(width: 100%, height: 3mm, for (at, label) in it.dates {
      place(center, dx: (at - 0.5) * 100%, small(label))
    })
    for key in it.legend [#box[#box(drawn(key.swatch), baseline: 0.5mm) #small(key.label)] #h(2mm)]
    small(it.remark)
  })
}

#let listed(it, columns, align) = table(
  columns: columns,
  align: align,
  inset: (x: 4pt, y: 4.5pt),
  stroke: (x, y) => (bottom: 0.5pt + if y == 0 { muted } else { rule }),
  table.header(..it.heads.map(head => small(strong(head)))),
  ..it.rows.flatten().map(cell => table.cell(breakable: cell.len() > 600, text(8.5pt, cell))),
)
#let numbers(it) = listed(it, (2fr,) + (1fr,) * (it.heads.len() - 1), (x, y) => if x == 0 { start } else { end })

#let section(it) = block(breakable: "events" in it, above: 1.8em, width: 100%, {
  heading(level: 2, it.title)
  if "verdict" in it { par(text(11pt, strong(it.verdict))) }
  for sentence in it.sentences { block(sticky: "events" in it, sentence) }
  if "chart" in it { chart(it.chart) }
  if "table" in it { numbers(it.table) }
  if "events" in it { listed(it.events, (31mm, 1fr, 2fr), start) }
  if "caution" in it { v(1mm) + warning(it.caution) }
})

#let chapter(it) = {
  heading(it.name)
  whose.update(it.name)
  par(it.details.map(((label, detail)) => [#text(fill: muted, label) #detail]).join([ #h(1em)]))
  grid(
    columns: (1fr,) * it.figures.len(),
    gutter: 2mm,
    ..it.figures.map(((label, figure)) => block(fill: rgb("#f5f4f0"), inset: 7pt, radius: 3pt, width: 100%)[
      #small(label) \ #text(13pt, strong(figure))
    ]),
  )
  par(it.summary)
  it.sections.map(section).join()
}

#let about = block(breakable: false, above: 2em, {
  heading(level: 2, data.about.title)
  set text(8.5pt)
  grid(columns: (auto, 1fr), gutter: (0.65em), column-gutter: 1.5em, ..data.about.facts.map(((name, fact)) => (
    text(fill: muted, name),
    fact,
  )).flatten())
  v(0.5em)
  list(..data.about.limits)
})

#if data.simulated != "" { notice(data.simulated, "#e7eefb", "#2a5299") }
#if data.warning != "" { warning(data.warning) }
#if data.unit != none {
  heading(data.unit.name)
  numbers(data.unit.table)
  about
  pagebreak()
}
#data.chapters.map(chapter).join(pagebreak())
#if data.unit == none { about }
