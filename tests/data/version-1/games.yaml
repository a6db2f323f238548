version: 1
games:
  - tags:
      White: "Club Peña"
      Site: "The \"Old\" Hall\\\n{2}"
      Result: "0-1"
      Termination: "resignation"
    comment: "intro"
    moves:
    - d4
    - d5
    - e4
    - move: c3
      comment: " a } brace"
    - move: b2
      mark: "!?"
      variations:
      - comment: "or"
        moves:
        - c4
        - move: b2
          variations:
          - [d3]
    - d5-d4
  - tags:
      Board: "libre"
      Result: "0-1"
      Score: "16:17"
    moves: ["0,0", "1,0", "1,-1", "2,0", "0,1", "1,-2", "0,0->1,0", "2,0->1,0", "2,-2", "1,-2->2,-2", "2,-1",
      "2,-2->1,-1", "1,-2", "2,-2", "3,-1", "2,-2->2,-1", "3,-1->2,-1", "2,0", "0,-1", "3,-1", "4,-1", "0,-2",
      "3,0", "3,-1->3,0", "-1,-1", "0,-2->1,-2", "4,0", "0,0", "0,1->0,0", "3,1", "4,-2", "3,-2", "-1,0",
      "3,2", "2,-3", "3,-1", "-1,1", "3,-1->4,-2", "3,-3", "5,-1", "4,-4", "2,-4", "4,-1->4,-2", "2,-2",
      "0,-1->1,-2", "-2,2", pass, "3,-4", "2,-3->2,-2", "4,-3", "3,-3->3,-4", "2,-4->3,-4", "2,-2->3,-2",
      pass, pass]
  - tags:
      Game: "Abeo"
      Result: "0-1"
      Score: "27:34"
    moves: [f8+i3, e3+i5, e2+i1, e5+h4, c2+i4, b5xf8, d6+i2, g3+g5, g4xg5, b4xd6, d5xd6, b6+f7, e7+g7, g1+h2,
      c7+h6, d7+e6, a5+f1, d1, c3+d2, d3xc3, g6+h3, e1+f2, c5xc3, a3xa5, f6xf7, f5+h1, f3xg3, b1+c4, a1+b3,
      e4+g2, a4+b2, d8+f4, c1xd1, d4xd5, a2+e9, e8xf7, h5xg6, c6xc5]
