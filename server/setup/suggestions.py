"""The badges that each team is asked to build."""

from __future__ import annotations

from collections.abc import Mapping

from server.setup.armies import badges_of
from server.setup.draft import Draft
from vision import codes

STARTER_BADGES = 3  # for each team


def with_suggestions(draft: Draft, team: str, count: int) -> Draft:
    """Those already suggested stay, as a child may be building them; and no two teams get the same."""
    kept = draft.to_build.get(team, ())[:count]
    others = [code for other, wanted in draft.to_build.items() if other != team for code in wanted]
    taken = [*badges_of(draft.units), *others, *kept]
    more = codes.suggest(count - len(kept), taken, draft.tiles) if count > len(kept) else []
    return draft.but(to_build=draft.to_build | {team: (*kept, *more)})


def with_starter_suggestions(draft: Draft) -> Draft:
    for team in draft.teams:
        if team not in draft.to_build:
            worn = badges_of(draft.army_of(team))
            draft = with_suggestions(draft, team, max(0, STARTER_BADGES - len(worn)))
    return draft


def with_tiles(draft: Draft, tiles: Mapping[str, int] | None) -> Draft:
    """Every team's suggestions are made again, in turns, so that scarce tiles are shared fairly."""
    counts = {team: max(len(draft.to_build.get(team, ())), STARTER_BADGES) for team in draft.teams}
    found = iter(codes.suggest(sum(counts.values()), badges_of(draft.units), tiles))
    dealt: dict[str, tuple[str, ...]] = dict.fromkeys(counts, ())
    turns = (team for round_ in range(max(counts.values())) for team in counts if round_ < counts[team])
    for team, code in zip(turns, found, strict=False):
        dealt[team] += (code,)
    return draft.but(tiles=tiles, to_build=dealt)
