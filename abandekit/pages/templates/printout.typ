// Titled tables. Their words come as JSON strings, which Typst never reads as markup.
#let printout = json(bytes(sys.inputs.printout))
#let soft = luma(35%)

#set document(title: printout.title, date: none)
#set page(
  paper: "a4",
  margin: (x: 16mm, top: 16mm, bottom: 20mm),
  footer: context if counter(page).final().first() > 1 {
    text(8.5pt, soft, grid(columns: (1fr, auto), gutter: 1em, printout.title + " · " + printout.subtitle, counter(page).display("1 / 1", both: true)))
  },
)
#set text(font: ("Libertinus Serif", "New Computer Modern Math"), size: 10.5pt, number-width: "tabular", hyphenate: false)
#show heading.where(level: 1): set text(22pt)
#show heading.where(level: 2): set text(14pt)
// A word that is longer than its column may break anywhere.
#show regex("[^\s-]{20,}"): word => word.text.clusters().map(box).join()

#let title = {
  heading(level: 1, printout.title)
  block(above: 0.9em, below: 1.4em, {
    text(15pt, soft, printout.subtitle)
    if printout.details != "" { linebreak(); text(soft, printout.details) }
  })
}

#let shown(part) = {
  let count = part.columns.len()
  heading(level: 2, part.heading)
  {
    set text(part.size * 1pt)
    set par(leading: 0.4em)
    set table.cell(breakable: false)
    table(
      columns: range(count).map(index => if index in part.text { if index == part.text.first() or count < 6 { 1fr } else { auto } } else { auto }),
      align: (index, _) => horizon + if index in part.text { left } else { center },
      inset: (x: 0.42em, y: 0.42em),
      stroke: (_, row) => (bottom: if row == 0 { 0.7pt } else { 0.3pt + luma(70%) }),
      fill: (_, row) => if row > 0 and calc.even(row) { luma(95%) },
      table.header(..part.columns.map(name => text(0.9em, weight: "bold", name))),
      ..part.rows.map(row => row.enumerate().map(((index, cell)) => {
        let words = if index in part.strong { strong(cell) } else { cell }
        // A long club or category must leave room for the names.
        if index in part.text and index != part.text.first() and count >= 6 and cell.len() > 24 { box(width: 11.5em, words) } else { words }
      })).flatten(),
    )
  }
  for note in part.notes { block(above: 0.7em, below: 0.7em, text(9pt, soft, note)) }
}

#for (index, part) in printout.grids.enumerate() {
  let has-title = index == 0 or part.begins_page
  if part.is_sideways {
    page(flipped: true, { if has-title { title }; shown(part) })
  } else {
    if has-title { pagebreak(weak: true); title }
    // A short table is not torn apart.
    block(breakable: has-title or part.rows.len() > 24, above: 1.8em, shown(part))
  }
}
