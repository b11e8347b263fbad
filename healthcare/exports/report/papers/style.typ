// What the home's papers share. Every word comes with the data, already translated, and is only ever a string.

#let data = json(bytes(sys.inputs.data))
#let (ink, muted, rule, brand, wash) = ("#1d2a2b", "#566465", "#dedfd9", "#1f6b66", "#f5f4f0").map(rgb)

#let notice(body, wash, tone) = block(fill: rgb(wash), inset: 7pt, radius: 3pt, width: 100%, text(fill: rgb(tone), body))
#let warning(body) = notice(body, "#fdf1d9", "#845000")
#let notices = {
  if data.simulated != "" { notice(data.simulated, "#e7eefb", "#2a5299") }
  if data.warning != "" { warning(data.warning) }
}

#let paper(body) = {
  set document(title: data.title)
  set text(fill: ink, lang: data.language, font: json(bytes(sys.inputs.fonts)), fallback: false)
  body
}

// In the largest type at which it fits the space. Other languages need more words than English.
#let fitted(body, largest) = layout(space => {
  let sized(size) = block(width: space.width, text(size, body))
  let sizes = range(12).map(step => largest * (1 - step * 0.035))
  let size = sizes.find(size => measure(sized(size)).height <= space.height)
  sized(if size == none { sizes.last() } else { size })
})
