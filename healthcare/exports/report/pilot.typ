// Lays out the pilot report. Every word comes with the data, already translated, and is only ever a string.

#let data = json(bytes(sys.inputs.data))
#let (ink, muted, rule, brand) = ("#1d2a2b", "#566465", "#dedfd9", "#1f6b66").map(rgb)
#let small(body) = text(7.5pt, fill: muted, body)
#let notice(body, wash, tone) = block(fill: rgb(wash), inset: 7pt, radius: 3pt, width: 100%, text(fill: rgb(tone), body))

#set document(title: data.title)
#set text(9.5pt, fill: ink, lang: data.language, font: json(bytes(sys.inputs.fonts)), fallback: false)
#show heading.where(level: 1): set text(20pt)
#show heading.where(level: 2): set text(11.5pt, fill: brand)
#show heading.where(level: 2): set block(above: 1.5em, below: 0.8em)
#set table(inset: (x: 4pt, y: 4.5pt), stroke: (x, y) => (bottom: 0.5pt + rule))
#set table.cell(breakable: false)
#set page(
  "a4",
  margin: (x: 16mm, top: 22mm, bottom: 20mm),
  header: small[#text(fill: brand, strong[Mien]) #h(1em) #data.title #h(1fr) #data.home · #data.days],
  footer: context small[#data.footer #strong(data.simulated) #h(1fr) #counter(page).display("1 / 1", both: true)],
)

#if data.simulated != "" { notice(data.simulated, "#e7eefb", "#2a5299") }
#if data.warning != "" { notice(data.warning, "#fdf1d9", "#845000") }
#heading(data.title)
#par(text(11pt, strong(data.verdict)))
#for sentence in data.sentences { par(sentence) }
#grid(
  columns: (1fr,) * 3,
  gutter: 2mm,
  fill: rgb("#f5f4f0"),
  inset: 7pt,
  ..data.headline.map(((label, (value, interval))) => [#small(label) \ #text(13pt, strong(value)) #small(interval)]),
)

#for (title, meaning, names) in data.groups {
  heading(level: 2, title)
  par[#strong(names) \ #meaning]
}

#for it in data.tables {
  block(breakable: it.rows.len() > 8, above: 1.8em, {
    heading(level: 2, it.title)
    block(sticky: true, it.remark)
    table(
      columns: (1fr,) + (auto,) * (it.heads.len() - 1),
      align: (x, y) => if x == 0 { start } else { end },
      table.header(..it.heads.map(head => box(width: 17mm, small(strong(head))))),
      ..for (name, figures) in it.rows {
        (text(8.5pt, name), ..figures.map(((value, interval)) => [#text(8.5pt, value) \ #small(interval)]))
      },
    )
  })
}

#if data.outcomes.rows != () {
  block(breakable: false, above: 1.8em, {
    heading(level: 2, data.outcomes.title)
    table(columns: 2, align: (start, end), ..data.outcomes.rows.flatten().map(str))
  })
}

#block(breakable: false, above: 1.8em, {
  heading(level: 2, data.about.title)
  text(8.5pt, list(..data.about.limits))
})
