// An article as PDF, in two columns, or in one column on A5. `_plain_values` in pages/article.py describes the input.
// All text arrives as JSON strings, so Typst never reads a user's text as markup.
#let article = json(bytes(sys.inputs.article))
#let is-small = sys.inputs.paper == "a5"
#let ink = rgb(sys.inputs.ink)
#let soft = color.mix((ink, 70%), (rgb(sys.inputs.fill), 30%), space: rgb)

#set document(title: article.title, date: none)
#set page(
  paper: sys.inputs.paper,
  fill: rgb(sys.inputs.fill),
  margin: if is-small { (x: 16mm, top: 14mm, bottom: 17mm) } else { (x: 18mm, top: 18mm, bottom: 20mm) },
  columns: if is-small { 1 } else { 2 },
  footer: context if counter(page).final().first() > 1 {
    align(center, text(9pt, soft, counter(page).display()))
  },
)
#set columns(gutter: 8mm)
// English is the default, so with English the comments could be in any language. Words are then not hyphenated.
#set text(font: ("Libertinus Serif", "New Computer Modern Math"), size: 10.5pt, fill: ink, hyphenate: sys.inputs.language != "en")
#set par(justify: true, leading: 0.55em, spacing: 0.8em)
#show heading: set par(justify: false)
#show heading: set text(hyphenate: false)
#show heading.where(level: 1): set text(if is-small { 18pt } else { 22pt })
#show heading.where(level: 2): set text(13pt)
#show heading.where(level: 3): set text(11pt)
// A word that is longer than a line may break anywhere.
#show regex("\S{34,}"): word => word.text.clusters().map(box).join()

#let run(run, is-main) = {
  // In the main line, the space before a move number is wider than other spaces.
  if is-main and run.text.contains(". ") { text(spacing: 190%, run.space) } else { run.space }
  if run.kind == "move" {
    box(if is-main { strong(run.text) } else { text(weight: "semibold", style: "italic", run.text) })
  } else if run.kind == "figures" {
    box(text(0.85em, soft, run.text))
  } else if run.kind == "em" {
    emph(run.text)
  } else if run.kind == "strong" {
    strong(run.text)
  } else if run.kind == "error" {
    text(rgb(sys.inputs.wrong), strong(run.text))
  } else {
    run.text
  }
}

#let blocks(parts, diagram-width: 60mm) = for (index, part) in parts.enumerate() {
  let next = parts.at(index + 1, default: (kind: ""))
  if part.kind == "variation" {
    set text(9.8pt)
    block(inset: (left: 3mm), outset: (y: 0.4mm), spacing: 1.1em, stroke: (left: 0.6pt + soft), width: 100%, blocks(part.blocks, diagram-width: 54mm))
  } else if part.kind == "heading" {
    heading(level: 3, part.runs.first().text)
  } else if part.kind == "diagram" {
    block(width: 100%, align(center, show-picture(part, diagram-width, alt: part.label)))
  } else {
    let is-main = part.kind == "moves"
    // Keep a short paragraph of moves in the same column as the diagram or comment that follows it.
    block(width: 100%, sticky: is-main and next.kind in ("diagram", "text") and part.runs.len() < 40, par(
      justify: not is-main,
      part.runs.map(each => run(each, is-main)).join(),
    ))
  }
}

#let details(lines) = if lines.len() > 0 {
  block(sticky: true, above: 0.7em, below: 1em, par(justify: false, text(soft, hyphenate: false, lines.join(linebreak()))))
}

#let section(section, level) = {
  if section.heading != "" { heading(level: level, section.heading) }
  details(section.details)
  blocks(section.blocks)
}

// Keep a section in one column, unless it is too long to fit below the article's title.
#let together(body) = block(above: 2em, layout(column => block(
  breakable: measure(body, width: column.width).height > 0.8 * column.height,
  body,
)))

#place(top, scope: "parent", float: true, clearance: 1.4em, {
  heading(level: 1, article.title)
  details(article.details)
  line(length: 100%, stroke: 0.6pt + ink)
})
#for each in article.sections {
  if each.stays_together { together(section(each, 2)) } else { section(each, 2) }
}
#if article.solutions.len() > 0 {
  pagebreak(weak: true)
  heading(level: 2, article.solutions_heading)
  for each in article.solutions { section(each, 3) }
}
