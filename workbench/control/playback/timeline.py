"""An episode's rewards and values from start to end, for a timeline. It imports no Gymnasium."""

from dataclasses import dataclass, field

from workbench.control.playback.records import Frame


@dataclass
class EpisodeTrace:
    """One entry for each state, the first and the last included."""

    checkpoint: int = 0
    """The step at which the agent was saved."""
    rewards: list[float] = field(default_factory=list)
    """What the step into that state earned."""
    values: list[float | None] = field(default_factory=list)

    def follow(self, frame: Frame) -> None:
        """Take in a frame that was played. If the episode went another way than foreseen, the rest goes."""
        at = frame.step
        is_foreseen = (self.rewards[at : at + 1], self.values[at : at + 1]) == ([frame.reward], [frame.value])
        if at <= len(self.rewards) and (frame.ending or not is_foreseen):
            self.rewards[at:], self.values[at:] = [frame.reward], [frame.value]
