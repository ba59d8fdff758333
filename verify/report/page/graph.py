"""What rests on what, drawn as a list with arcs: each claim stands below all that it rests on, at any width."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from markupsafe import Markup

from verify.documents.source import Span
from verify.report.markup import tag
from verify.report.page.verdicts import badge
from verify.run.results import ClaimResult

ROW, TRACK, NODE = 32, 11, 16  # pixels. The style sheet gives a row the same height
WIDEST_GUTTER = 150


def dependency_graph(claims: Sequence[ClaimResult], anchors: Mapping[Span, str]) -> Markup:
    """Each claim must come after those that it rests on."""
    rows = {claim.span: row for row, claim in enumerate(claims)}
    users: dict[int, list[int]] = {}
    for claim in claims:
        for cited in claim.rests_on:
            if cited.span in rows:
                users.setdefault(rows[cited.span], []).append(rows[claim.span])
    tracks = _tracks(users)
    gutter = min(TRACK * (max(tracks.values(), default=0) + 1), WIDEST_GUTTER)
    spacing = gutter / (max(tracks.values(), default=0) + 1)
    width = gutter + 2 * NODE
    lines = [_line(row, users[row], gutter - spacing * track - 4, gutter + NODE) for row, track in tracks.items()]
    nodes = [_node(claim, gutter + NODE + 6, _middle(row)) for row, claim in enumerate(claims)]
    picture = tag("svg", lines, nodes, width=width, height=ROW * len(claims), aria_hidden="true")
    return tag("div", picture, tag("ol", _entries(claims, anchors)), class_="graph")


def _tracks(users: Mapping[int, list[int]]) -> dict[int, int]:
    """A track for the line of each cited claim, so that no two share a stretch. Short lines lie nearest."""
    taken: list[list[tuple[int, int]]] = []
    tracks = {}
    for top in sorted(users, key=lambda top: users[top][-1] - top):
        bottom = users[top][-1]
        free = (n for n, track in enumerate(taken) if all(bottom < start or end < top for start, end in track))
        tracks[top] = next(free, len(taken))
        taken += [[]] if tracks[top] == len(taken) else []
        taken[tracks[top]].append((top, bottom))
    return tracks


def _middle(row: int) -> int:
    return ROW * row + ROW // 2


def _line(top: int, users: list[int], x: float, end: float) -> Markup:
    trunk = f"M{end} {_middle(top) + 3}H{x + 6:.1f}q-6 0-6 6V{_middle(users[-1]) - 9}"
    branches = "".join(f"M{x:.1f} {_middle(row) - 9}q0 6 6 6H{end}m-5-3l5 3l-5 3" for row in users)
    return tag("path", d=trunk + branches, class_="edge")


def _node(claim: ClaimResult, x: float, y: float) -> Markup:
    if claim.kind == "axiom":
        return tag("path", d=f"M{x} {y - 8}l8 8l-8 8l-8-8z", class_="axiom")
    return tag("circle", cx=x, cy=y, r=5, class_="node")


def _entries(claims: Sequence[ClaimResult], anchors: Mapping[Span, str]) -> Iterator[Markup]:
    for claim in claims:
        cited = ", ".join(str(each.label) for each in claim.rests_on)
        yield tag(
            "li",
            tag(
                "a",
                tag("code", claim.name),
                href=f"#{anchors[claim.span]}",
                title=cited and f"rests on {cited}" or None,
            ),
            tag("strong", "axiom") if claim.kind == "axiom" else None,
            badge(claim.verdict, claim.passes()),
            tag("span", f"rests on {cited}", class_="spoken") if cited else None,
        )
