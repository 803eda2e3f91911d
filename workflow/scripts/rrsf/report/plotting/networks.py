"""Network panels, and point labels that do not overlap."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from itertools import product
from typing import Any

import networkx as nx
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from rrsf.report.plotting.style import BLACK, GREY, SMALL_FONT_SIZE, wrap_label

LABEL_DIRECTIONS = [(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)]
MAX_KAMADA_KAWAI_NODES = 300
LABEL_DISTANCES = (1, 3.5, 6)
"""In multiples of `LABEL_GAP`. A label at any but the first distance gets a leader line."""
LABEL_GAP = 3
"""The distance in points between a label and its anchor."""


def draw_network_panel(
    ax: Axes,
    graph: nx.Graph,
    labels: Mapping[Hashable, str],
    colours: Mapping[Hashable, Any] | None = None,
    sizes: Mapping[Hashable, float] | None = None,
    bold: Collection[Hashable] = (),
) -> None:
    """Draw a `graph` of up to a few hundred nodes. If `labels` overlap, the earlier one is kept.

    The layout depends on the order of the nodes, so never build the graph from a set.
    """
    positions = _compute_layout(graph)
    edges = [(positions[a], positions[b]) for a, b in graph.edges()]
    ax.add_collection(LineCollection(edges, colors="#C8C8C8", linewidths=0.5, zorder=1))
    x, y = np.reshape([positions[node] for node in graph], (-1, 2)).T
    ax.scatter(
        x,
        y,
        s=[(sizes or {}).get(node, 12) for node in graph],
        color=[(colours or {}).get(node, GREY) for node in graph],
        edgecolors="#555555",
        linewidths=0.3,
    )
    label_points(
        ax,
        [(text, positions[node][0], positions[node][1]) for node, text in labels.items()],
        [labels[node] for node in bold],
    )
    ax.margins(0.08)
    ax.set_axis_off()


def _compute_layout(graph: nx.Graph) -> dict[Hashable, np.ndarray]:
    """Return node positions whose distances follow the shortest path lengths.

    The distance between components is capped, so that each can be drawn large.
    """
    if not 2 < len(graph) <= MAX_KAMADA_KAWAI_NODES:
        return nx.spring_layout(graph, seed=0)
    path_lengths = nx.floyd_warshall_numpy(graph.to_undirected(), weight=None)
    # Compressing long distances bends path-like components, so that they fill the panel.
    path_lengths = (
        np.minimum(path_lengths, path_lengths[np.isfinite(path_lengths)].max() + 1) ** 0.75
    )
    nodes = list(graph)
    distances = {
        a: dict(zip(nodes, row, strict=True)) for a, row in zip(nodes, path_lengths, strict=True)
    }
    return nx.kamada_kawai_layout(graph, distances, nx.spring_layout(graph, seed=0))


def label_points(
    ax: Axes, points: Iterable[tuple[str, float, float]], bold: Collection[str] = ()
) -> None:
    """Label each (text, x, y) of `points` in order, and omit labels that have no free position."""
    ax.add_artist(_PointLabels(ax, list(points), bold))


class _PointLabels(Artist):
    """Positions its labels in `draw`, because the size of the axes is undetermined until then."""

    def __init__(
        self, ax: Axes, points: list[tuple[str, float, float]], bold: Collection[str]
    ) -> None:
        super().__init__()
        self.ax = ax
        self.points = points
        self.bold = bold
        self.label_artists = list[Artist]()
        self.set(zorder=5, in_layout=False)

    def get_children(self) -> list[Artist]:
        return self.label_artists

    def draw(self, renderer: RendererBase) -> None:
        self.label_artists = []
        gap = LABEL_GAP * self.ax.figure.dpi / 72
        anchors = self.ax.transData.transform(np.reshape([xy for _, *xy in self.points], (-1, 2)))
        point_boxes = [Bbox([xy - gap / 2, xy + gap / 2]) for xy in anchors]
        occupied_boxes = list[Bbox]()
        for (name, _, _), anchor in zip(self.points, anchors, strict=True):
            text = Text(
                text=wrap_label(name, 24, 1), size=SMALL_FONT_SIZE, ha="center", va="center"
            )
            text.set(figure=self.ax.figure, weight="bold" if name in self.bold else "normal")
            half_size = np.array(text.get_window_extent(renderer).size) / 2
            for distance, direction in product(LABEL_DISTANCES, np.array(LABEL_DIRECTIONS)):
                corner = anchor + direction * gap * (distance + (name in self.bold)) / np.hypot(
                    *direction
                )
                box = Bbox(
                    [corner + (direction - 1) * half_size, corner + (direction + 1) * half_size]
                )
                leader_boxes = [Bbox([anchor, corner])] * (distance > 1)
                is_inside = self.ax.bbox.count_contains(box.get_points()) == 2
                is_crossing = any(
                    leader_box.count_overlaps(occupied_boxes) for leader_box in leader_boxes
                )
                if (
                    is_inside
                    and not is_crossing
                    and not box.count_overlaps(point_boxes + occupied_boxes)
                ):
                    text.set_position(corner + direction * half_size)
                    self.label_artists += [text, *map(_create_leader_line, leader_boxes)]
                    occupied_boxes += [box.padded(gap / 3), *leader_boxes]
                    break
        for artist in self.label_artists:
            artist.draw(renderer)


def _create_leader_line(leader_box: Bbox) -> Line2D:
    return Line2D(leader_box.intervalx, leader_box.intervaly, color=BLACK, linewidth=0.3)
