title: Simulated Open
system: swiss
rounds: 4
players:
  - {name: Player 1, rating: 1990}
  - {name: Player 2, rating: 1520}
  - {name: Player 3, rating: 1650, absent: [2]}
  - {name: Player 4, rating: 1870}
  - {name: Player 5, rating: 1230}
  - {name: Player 6, rating: 1790}
  - {name: Player 7, rating: 1510}
  - {name: Player 8, rating: 1260}
  - {name: Player 9, rating: 1400}
  - {name: Player 10, rating: 1750, from: 2}
