"""Draws which of a song's parts is the one to write, and which are its company."""

from collections.abc import Sequence

import numpy as np

from ...music.encoded import PITCH, merge
from ...music.kit import KIT_PIECES, PIECE_OF_PITCH
from ...music.track import ROLES, Role
from .corpus import BASS, BLOCK_CHORDS, BRIDGE, MELODY, PIANO, Part

_ROLE_ODDS: dict[Role, float] = {"melody": 0.22, "counter": 0.05, "chords": 0.3, "bass": 0.19, "drums": 0.24}
_POP909_ODDS = {
    (MELODY, BRIDGE, PIANO): 0.36,
    (MELODY, PIANO): 0.05,
    (MELODY,): 0.31,
    (PIANO,): 0.17,
    (BRIDGE,): 0.02,
    (BLOCK_CHORDS,): 0.05,
    (BASS,): 0.04,
}
# How often all the pitched parts are one clip, as in a piano piece.
_AS_ONE = {"openscore-lieder": 0.25, "openscore-quartets": 0.5, "tavern": 0.8, "other": 0.1}


def pick(odds: Sequence[float], rng: np.random.Generator) -> int:
    """An index, by weights. Many times quicker than `rng.choice`."""
    cumulative = np.cumsum(odds)
    return int(np.searchsorted(cumulative, rng.random() * cumulative[-1]))


def choose_parts(parts: Sequence[Part], corpus: str, rng: np.random.Generator) -> tuple[Part, list[Part]] | None:
    """None if nothing plays."""
    if corpus == "pop909":
        return _pop909(parts, rng)
    if not (playing := [part for part in parts if len(part.notes)]):
        return None
    pitched = [part for part in playing if part.role != "drums"]
    if len(pitched) > 1 and rng.random() < _AS_ONE.get(corpus, 0):
        return Part(merge([part.notes for part in pitched]), "chords"), []

    by_role = {role: found for role in ROLES if (found := [part for part in playing if part.role == role])}
    role = list(by_role)[pick([_ROLE_ODDS[role] for role in by_role], rng)]
    own, draw = _one_of(by_role[role], rng), rng.random()
    others = [part for part in playing if part is not own]
    if draw < 0.58:  # a loop as producers have it: a part for each role, or for those that are written earlier
        roles = ROLES[: ROLES.index(role)] if draw < 0.14 and role in ("chords", "bass") else ROLES
        company = [_one_of(by_role[r], rng) for r in roles if r in by_role and r != role and rng.random() < _kept(r)]
    elif draw < 0.72:
        company = [part for part in others if rng.random() < 0.75]
    else:
        company = [others[rng.integers(len(others))]] if others and draw < 0.85 else []
    if role == "drums" and rng.random() < 0.08:  # a kit that is spread over several tracks
        ours = (rng.random(KIT_PIECES) < 0.4)[PIECE_OF_PITCH[own.notes[:, PITCH]]]
        return Part(own.notes[ours], role), [*company, Part(own.notes[~ours], role)]
    return own, company


def _kept(role: Role) -> float:
    return {"counter": 0.2, "melody": 0.7}.get(role, 0.88)


def _one_of(parts: Sequence[Part], rng: np.random.Generator) -> Part:
    return parts[pick([len(part.notes) ** 0.5 for part in parts], rng)]


def _pop909(parts: Sequence[Part], rng: np.random.Generator) -> tuple[Part, list[Part]]:
    chosen = list(_POP909_ODDS)[pick(list(_POP909_ODDS.values()), rng)]
    own = parts[chosen[0]] if len(chosen) == 1 else Part(merge([parts[n].notes for n in chosen]), "chords")
    company = [] if MELODY in chosen else [MELODY]
    if chosen in ((MELODY,), (BRIDGE,)):
        company += [[PIANO], [BLOCK_CHORDS], [BLOCK_CHORDS, BASS]][rng.integers(3)]
    elif chosen == (BASS,):
        company = [BLOCK_CHORDS, MELODY][: rng.integers(1, 3)]
    return own, [parts[n] for n in company] if rng.random() < 0.5 else []
