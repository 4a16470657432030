"""The best single-root spanning tree in O(n²).

This is Chu-Liu-Edmonds in Tarjan's dense form: follow best arcs until they close a cycle, then
contract it into a group. A group takes an arc from ROOT only when no word offers it one. That
ranks trees by fewest roots first and score second, so the single root needs no second pass.
"""

import numpy as np

from hierparse.annotation.decoding._compiled import helper

_NEW, _ON_PATH, _ATTACHED = 0, 1, 2


@helper
def best_spanning_tree(scores: np.ndarray, heads: np.ndarray) -> bool:
    """Fill `heads[1:]`, or return False if every tree needs a forbidden arc."""
    size = len(scores)
    # Nodes below `size` are words and the rest are groups. Heads are always words.
    incoming = np.empty((2 * size, size))
    head = np.zeros(2 * size, np.int64)
    parent = np.zeros(2 * size, np.int64)
    state = np.zeros(2 * size, np.int64)
    path = np.zeros(size, np.int64)
    members = np.zeros(2 * size, np.int64)
    first_member = np.zeros(2 * size + 1, np.int64)
    outermost = np.arange(size)
    for word in range(1, size):
        for candidate in range(size):
            incoming[word, candidate] = scores[word, candidate]
    nodes, roots = size, 0

    for start in range(1, size):
        node, depth = outermost[start], 0
        while state[node] != _ATTACHED:
            if state[node] == _ON_PATH:
                depth = _contract(
                    node, nodes, depth, path, incoming, head, parent, members, first_member
                )
                for word in range(1, size):
                    if parent[outermost[word]] == nodes:
                        outermost[word] = nodes
                node = nodes
                nodes += 1
            state[node] = _ON_PATH
            path[depth] = node
            depth += 1
            head[node] = _best_outside_head(incoming[node], outermost, node)
            if head[node] == 0:
                roots += 1
                if roots > 1 or incoming[node, 0] == -np.inf:
                    return False
                break
            node = outermost[head[node]]
        for step in range(depth):
            state[path[step]] = _ATTACHED

    # The arc into a group replaces the cycle arc of the member that gains most by it.
    for group in range(nodes - 1, size - 1, -1):
        best, entry = -np.inf, 0
        for member in members[first_member[group] : first_member[group + 1]]:
            gain = incoming[member, head[group]] - incoming[member, head[member]]
            if gain > best:
                best, entry = gain, member
        head[entry] = head[group]
    for word in range(1, size):
        heads[word] = head[word]
    return True


@helper
def _best_outside_head(row: np.ndarray, outermost: np.ndarray, node: int) -> int:
    best, head = -np.inf, 0
    for word in range(1, len(row)):
        if row[word] > best and outermost[word] != node:
            best, head = row[word], word
    return head


@helper
def _contract(
    first: int,
    group: int,
    depth: int,
    path: np.ndarray,
    incoming: np.ndarray,
    head: np.ndarray,
    parent: np.ndarray,
    members: np.ndarray,
    first_member: np.ndarray,
) -> int:
    """Merge the path from `first` on into `group`, and return the depth that is left.

    incoming[group, h] = max over members m of incoming[m, h] - incoming[m, head[m]]
    """
    row = incoming[group]
    row[:] = -np.inf
    end, member = first_member[group], -1
    while member != first:
        depth -= 1
        member = path[depth]
        parent[member] = group
        members[end] = member
        end += 1
        arcs = incoming[member]
        cycle_arc = arcs[head[member]]
        for candidate in range(len(row)):
            row[candidate] = max(row[candidate], arcs[candidate] - cycle_arc)
    first_member[group + 1] = end
    return depth
