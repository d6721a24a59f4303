"""The settings that tuning tries, and the choice among them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from termatlas.errors import UserError
from termatlas.settings import MAX_TOPICS

MAX_SETTINGS = 2000
MAX_REPEATS = 100
# Merits this close differ by about as much as those of two seeds.
NEAR_BEST = 0.95
# A few topics score well in any corpus, so a map loses this much for each one short of ample.
COARSE_DISCOUNT = 0.1
AMPLE_TOPICS = 8


@dataclass(frozen=True, order=True)
class Setting:
    count: int
    no_below: int
    no_above: float

    def overrides(self) -> dict[str, float]:
        return {f"topics.{name}": value for name, value in vars(self).items()}


@dataclass(frozen=True)
class Grid:
    counts: Sequence[int] = range(2, 16)
    no_below: Sequence[int] = (1, 2, 3)
    no_above: Sequence[float] = (0.5, 0.75, 0.9)
    repeats: int = 3
    years: range | None = None

    def __post_init__(self) -> None:
        if not 0 < len(self.counts) * len(self.no_below) * len(self.no_above) <= MAX_SETTINGS:
            raise UserError(f"Tuning takes from 1 to {MAX_SETTINGS:,} settings.")
        if not all(2 <= count <= MAX_TOPICS for count in self.counts):
            raise UserError(f"A count of topics must be from 2 to {MAX_TOPICS}.")
        if not all(papers >= 1 for papers in self.no_below):
            raise UserError("no_below must be a whole number from 1.")
        if not all(0 < share <= 1 for share in self.no_above):
            raise UserError("no_above must be a number above 0 and at most 1.")
        if not 1 <= self.repeats <= MAX_REPEATS:
            raise UserError(f"Repeats must be from 1 to {MAX_REPEATS}.")

    def settings(self) -> list[Setting]:
        every = product(self.counts, self.no_below, self.no_above)
        return sorted({Setting(*values) for values in every})

    def nearest_thresholds(self, no_below: int, no_above: float) -> tuple[int, float]:
        return (
            min(self.no_below, key=lambda value: abs(value - no_below)),
            min(self.no_above, key=lambda value: abs(value - no_above)),
        )


def near_best(merits: Mapping[Setting, float]) -> list[Setting]:
    best = max(merits.values())
    return [setting for setting, merit in merits.items() if merit >= min(best, NEAR_BEST * best)]


def choose_count(merits: Mapping[Setting, float]) -> int:
    """The finest map that is about as good as the best, once coarse ones are discounted."""
    discounted = {
        setting: merit * (1 - COARSE_DISCOUNT * max(AMPLE_TOPICS - setting.count, 0))
        for setting, merit in merits.items()
    }
    return max(near_best(discounted)).count


def choose_thresholds(merits: Mapping[Setting, float], current: Setting) -> Setting:
    """The best setting with the `current` count, unless the current one is about as good."""
    rivals = {setting: merit for setting, merit in merits.items() if setting.count == current.count}
    return current if current in near_best(rivals) else max(rivals, key=rivals.__getitem__)


def reason(chosen: Setting, current: Setting, merits: Mapping[Setting, float]) -> str:
    counts = {setting.count for setting in merits}
    thresholds = f"no_below {chosen.no_below} with no_above {chosen.no_above}"
    about_count = (
        f"{chosen.count} topics are the most whose C_v × diversity × stability is within "
        f"{1 - NEAR_BEST:.0%} of the best from {min(counts)} to {max(counts)} topics, "
        f"with a discount for fewer than {AMPLE_TOPICS}"
        if len(counts) > 1
        else f"{chosen.count} topics was the only count scored"
    )
    if sum(setting.count == chosen.count for setting in merits) == 1:
        return f"{about_count}, at {thresholds}."
    if chosen == current:
        return f"{about_count}, and no thresholds clearly beat {thresholds}."
    return f"{about_count}, and at that count {thresholds} scores best."
