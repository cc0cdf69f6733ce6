"""Ward's tree, laid out for drawing."""

from dataclasses import dataclass

import numpy as np

from pca_core.base import Floats, Indices


@dataclass(frozen=True, eq=False)
class Tree:
    """Leaves are nodes 0 to m − 1, in the order drawn. Join j makes node m + j."""

    leaves: Indices  # (points,): the leaf that holds each
    joins: Indices  # (m − 1, 2): the left and the right node, lowest join first
    heights: Floats  # (m − 1,), as R's hclust gives them for "ward.D2"

    @property
    def spans(self) -> list[range]:
        """Each node's leaves."""
        spans = [range(leaf, leaf + 1) for leaf in range(len(self.joins) + 1)]
        for left, right in self.joins:
            spans.append(range(spans[left].start, spans[right].stop))
        return spans

    @property
    def first_split(self) -> int:
        """How many leaves lie on the left of the highest join."""
        return len(self.spans[int(self.joins[-1, 0])])


def ward_tree(points: Floats, key: Floats, most: int) -> Tree:
    """The top of the tree of (points, features), down to `most` leaves.

    At each join, the branch with the lower mean `key` goes on the left.
    """
    from scipy.cluster.hierarchy import linkage  # slow to import

    count = len(points)
    merges = linkage(points, "ward") if count > 1 else np.empty((0, 4))
    pairs, hidden = merges[:, :2].astype(np.intp), max(0, count - most)
    members = {point: [point] for point in range(count)}
    for node, pair in enumerate(pairs, count):
        pair[:] = sorted(pair, key=lambda branch: key[members[branch]].mean())
        members[node] = members[pair[0]] + members[pair[1]]
    shown = np.arange(count + hidden, 2 * count - 1)
    tips = np.setdiff1d(pairs[hidden:], shown) if count > 1 else np.zeros(1, np.intp)
    places = np.argsort(members[2 * count - 2])
    nodes = [*sorted(tips, key=lambda tip: places[members[tip][0]]), *shown]
    renumbered, leaves = np.empty(2 * count - 1, np.intp), np.empty(count, np.intp)
    renumbered[nodes] = np.arange(len(nodes))
    for tip in tips:
        leaves[members[tip]] = renumbered[tip]
    return Tree(leaves, renumbered[pairs[hidden:]], merges[hidden:, 2])
