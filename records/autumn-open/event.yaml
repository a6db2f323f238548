title: Autumn Open
system: swiss
rounds: 4
players:
  - {name: Player A, rating: 1840, club: North}
  - {name: Player B, rating: 1620, club: North, category: Junior}
  - {name: Player C, rating: 1755, club: Lakeside}
  - {name: Player D, club: Old Mill, category: Junior}
  - {name: Player E, rating: 1510, club: Lakeside, category: Senior}
  - {name: Player F, rating: 1690, club: Old Mill, category: Senior}
  - {name: Player G, rating: 1425, club: North, category: Junior}
