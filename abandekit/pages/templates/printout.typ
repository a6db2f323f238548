// Typesets a Printout of printout.py: a title and some tables.
// All the text arrives as JSON strings, so Typst never interprets a player's name as markup.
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
// Allow a line break anywhere in a very long word, which would otherwise overflow its column.
#show regex("[^\s-]{20,}"): word => word.text.clusters().map(box).join()

#let title = {
  heading(level: 1, printout.title)
  block(above: 0.9em, below: 1.4em, {
    text(15pt, soft, printout.subtitle)
    if printout.details != "" { linebreak(); text(soft, printout.details) }
  })
}

#let titled-table(data) = {
  let count = data.columns.len()
  heading(level: 2, data.heading)
  {
    set text(data.size * 1pt)
    set par(leading: 0.4em)
    set table.cell(breakable: false)
    table(
      columns: range(count).map(index => if index in data.text { if index == data.text.first() or count < 6 { 1fr } else { auto } } else { auto }),
      align: (index, _) => horizon + if index in data.text { left } else { center },
      inset: (x: 0.42em, y: 0.42em),
      stroke: (_, row) => (bottom: if row == 0 { 0.7pt } else { 0.3pt + luma(70%) }),
      fill: (_, row) => if row > 0 and calc.even(row) { luma(95%) },
      table.header(..data.columns.map(name => text(0.9em, weight: "bold", name))),
      ..data.rows.map(row => row.enumerate().map(((index, cell)) => {
        let body = if index in data.strong { strong(cell) } else { cell }
        // In a wide table, wrap a long club or category, so that enough room is left for the players' names.
        if index in data.text and index != data.text.first() and count >= 6 and cell.len() > 24 { box(width: 11.5em, body) } else { body }
      })).flatten(),
    )
  }
  for note in data.notes { block(above: 0.7em, below: 0.7em, text(9pt, soft, note)) }
}

#for (index, data) in printout.grids.enumerate() {
  let has-title = index == 0 or data.begins_page
  if data.is_landscape {
    page(flipped: true, { if has-title { title }; titled-table(data) })
  } else {
    if has-title { pagebreak(weak: true); title }
    // Keep a short table on one page.
    block(breakable: has-title or data.rows.len() > 24, above: 1.8em, titled-table(data))
  }
}
