"""StepCoder's fine-grained optimisation (Dou et al., 2024): code that never ran did not earn the reward."""

from functools import cache

from workbench.language.episodes import Episode
from workbench.models.rendering import Renderer


class ExecutedLines:
    """A loss mask. It keeps the end token, words around the code, and all after a compile error."""

    def __init__(self, renderer: Renderer) -> None:
        self._stop_ids = renderer.stop_ids
        self._breaks = cache(lambda token: _line_breaks(renderer.decode([token])))

    def __call__(self, episode: Episode) -> list[bool]:
        idle = getattr(episode.score.evidence, "idle_in_response", ())
        mask, line = [], 1
        for token in episode.response:
            leading, every = self._breaks(token)
            mask.append(token in self._stop_ids or line + leading not in idle)
            line += every
        return mask


def _line_breaks(piece: str) -> tuple[int, int]:
    """Those before the character that decides a token's line, and all of them.

    That is its first visible character. A token of blanks goes by its last, so indentation goes with the
    line that it indents.
    """
    deciding = len(piece) - len(piece.lstrip()) if piece.strip() else len(piece) - 1
    return piece.count("\n", 0, max(0, deciding)), piece.count("\n")
