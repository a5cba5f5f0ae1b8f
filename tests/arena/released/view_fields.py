FIELDS = [
    *("id", "game", "players", "options", "seed", "deal", "layout", "commitment", "move_seconds"),
    *("listed", "status", "seq", "turn", "to_move", "state", "result", "seat", "legal_moves"),
    *("deadline", "autoplay", "next_game"),
]
