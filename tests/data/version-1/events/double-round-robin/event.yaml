title: Simulated Open
system: double-round-robin
players:
  - {name: Player 1, rating: 1990}
  - {name: Player 2, rating: 1520}
  - {name: Player 3, rating: 1650}
  - {name: Player 4, rating: 1870}
  - {name: Player 5, rating: 1230}
  - {name: Player 6, rating: 1790}
