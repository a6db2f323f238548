"""The site's words for boards, endings and players."""

GAME = "Abande"
# The site translates the names. The first of each is the one that we write.
SPELLINGS = {
    "square": ["Default board", "Standard-Spielfeld", "Plateau par défaut", "Tabellone predefinito"],
    "hex": [
        *("Board: Hexagonal", "Brett: Hexagonal", "Plateau : Hexagonal", "Tavoliere: Esagonale"),
        *("Tabulo: sesangula", "Дошка: шестикутна", "பலகை: அறுகோண"),
    ],
    "snub": [
        *(
            "Board: Snub Square",
            "Brett: Snub Square",
            "Plateau : Carré adouci",
            "Tavoliere: Quadrato smussato",
        ),
        *("Дошка: Снуб Квадрат", "போர்டு: ச்னப் சதுக்கம்"),
    ],
    "libre": ["Abande Libre", "இலவசம் கைவிடு"],
}
BOARDS = {
    name.casefold(): board
    for board, names in SPELLINGS.items()
    for name in (*names, board, f"variants.abande.{board}.name")
}
ENDINGS = {"resign": "resignation", "timeout": "time", "draw": "agreement", "abandoned": "abandoned"}
TIMES = {"date-start": "Started", "date-end": "Ended"}
SEATS = ("Black", "White")
# The schema demands three times and a site. These stand for unknown ones.
NO_TIME = "1970-01-01T00:00:00Z"
UNKNOWN = "?"
# The site's rater demands a game id. One that begins so was made from the game itself.
MADE_UP_ID = "abandekit-"
