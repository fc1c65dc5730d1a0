"""Every game that can be played, by its id."""

from rules.brick_war import BrickWar
from rules.ruleset import RuleSet

GAMES: dict[str, RuleSet] = {game.about.id: game for game in (BrickWar(),)}
