"""How the players and the values look, the same on the board and beside it."""

from workbench.ui.widgets.theme import theme


def player_colour(player: int) -> str:
    return theme().colours.runs[player]


def signed(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:+.2f}".replace("-", "−") if round(value, 2) else "0.00"
