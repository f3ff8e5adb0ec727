"""Compiled: A* over flat arrays, which stops after a slice and can be resumed.

`loading` gives its entry point.
"""

from actors.movement.search import layout
from actors.movement.search.arrival import estimate, goal_met
from actors.movement.search.compiling import (
    Goal,
    Goals,
    Ground,
    Node,
    Nodes,
    Numbers,
    Queue,
    Search,
    Searches,
    States,
    Ticks,
    Traits,
)
from actors.movement.search.ground import at, column_of
from actors.movement.search.layout import MOST_MOVES, NOT_COPIED, UNLOADED, Move, Status
from actors.movement.search.moves import moves_from
from actors.runtime.compiling import borrowed, compiled, entry_point, inlined

_LOOKS_ASIDE = 6
"""The farthest that a node's moves look from its column. Goal tests look as far as we reach."""
_WORTHWHILE_BLOCKS = 2
_ANCESTORS = 3


@inlined
def _slot(table: Numbers, nodes: Nodes, x: int, y: int, z: int) -> int:
    """Where in the open-addressed `table` this cell's node number (from 1) is or would go."""
    mask = len(table) - 1
    # Level squares of 4 x 4 share a cache line, since a node's neighbours are looked up together.
    square = ((x >> 2) * 73856093 + y * 19349663 + (z >> 2) * 83492791) * 0x2545F491 >> 20
    slot: int = (square << 4 | (z & 3) << 2 | x & 3) & mask
    while table[slot]:
        node = nodes[table[slot] - 1]
        if node.x == x and node.y == y and node.z == z:
            break
        slot = (slot + 17) & mask
    return slot


@inlined
def _push(search: Search, queue: Queue, priority: float, node: int) -> None:
    place = search.queued
    search.queued += 1
    while place and queue[(place - 1) >> 1].priority > priority:
        parent = (place - 1) >> 1
        queue[place].priority, queue[place].node = queue[parent].priority, queue[parent].node
        place = parent
    queue[place].priority, queue[place].node = priority, node


@inlined
def _pop(search: Search, queue: Queue) -> None:
    search.queued -= 1
    priority, node, place = queue[search.queued].priority, queue[search.queued].node, 0
    while 2 * place + 1 < search.queued:
        child = 2 * place + 1
        if child + 1 < search.queued and queue[child + 1].priority < queue[child].priority:
            child += 1
        if queue[child].priority >= priority:
            break
        queue[place].priority, queue[place].node = queue[child].priority, queue[child].node
        place = child
    queue[place].priority, queue[place].node = priority, node


@inlined
def _lacks_chunk(ground: Ground, node: Node) -> bool:
    search = ground.search
    aside = max(_LOOKS_ASIDE, int(search.sight) + 2)
    for x in range(node.x - aside >> 4, (node.x + aside >> 4) + 1):
        for z in range(node.z - aside >> 4, (node.z + aside >> 4) + 1):
            column = column_of(search, x << 4, z << 4)
            if column >= 0 and ground.sections[column] == NOT_COPIED:
                search.wanted_x, search.wanted_z = x, z
                return True
    return False


@compiled
def _at_frontier(ground: Ground, goal: Goal, node: Node) -> bool:
    """Unloaded terrain lies next towards the goal. Beside or behind us it leads nowhere."""
    flags = 0
    for dx, dz in layout.SIDES:
        if dx * (goal.x - node.x - 0.5) + dz * (goal.z - node.z - 0.5) > 0.5:
            flags |= at(ground, node.x + dx, node.y, node.z + dz).flags
    return flags & UNLOADED != 0


@inlined
def _stands_on_dug(nodes: Nodes, node: Node, move: Node) -> bool:
    """The map does not show what the route has dug, so look for that in its last few moves."""
    if move.move == Move.PILLAR.value:
        return False
    for _ in range(_ANCESTORS):
        if node.parent < 0:
            break
        parent = nodes[node.parent]
        row = move.y - parent.y
        if node.digs and 0 <= row < layout.DIG_ROWS:
            if move.x == parent.x and move.z == parent.z and node.digs >> row & 1:
                return True
            if move.x == node.x and move.z == node.z and node.digs >> (row + layout.DIG_ROWS) & 1:
                return True
        node = parent
    return False


@compiled
def _expand(
    ground: Ground,
    goals: Goals,
    nodes: Nodes,
    table: Numbers,
    queue: Queue,
    moves: Nodes,
    number: int,
) -> None:
    search, node = ground.search, nodes[number]
    for index in range(moves_from(ground, node, moves)):
        move = moves[index]
        if move.cost > search.max_cost:
            continue
        slot = _slot(table, nodes, move.x, move.y, move.z)
        known = table[slot] - 1
        if known >= 0 and (nodes[known].closed or nodes[known].cost <= move.cost):
            continue
        if _stands_on_dug(nodes, node, move):
            continue
        if known < 0:
            known = search.nodes
            search.nodes += 1
            table[slot] = known + 1
        move.parent = number
        nodes[known] = move
        guess = estimate(search, goals, move, search.greed, search.climb_greed)
        _push(search, queue, move.cost + guess, known)


@entry_point
def advance(
    searches: Searches,
    sections: Numbers,
    pool: States,
    traits: Traits,
    dig_ticks: Ticks,
    goals: Goals,
    nodes: Nodes,
    table: Numbers,
    queue: Queue,
    moves: Nodes,
    until_expanded: int,
) -> int:
    """Node 0 is the start, and the others present at first are cells to keep out of."""
    search, goals, moves = searches[0], borrowed(goals), borrowed(moves)
    nodes, table, queue = borrowed(nodes), borrowed(table), borrowed(queue)
    ground = Ground(
        search, borrowed(sections), borrowed(pool), borrowed(traits), borrowed(dig_ticks)
    )
    if not search.expanded and not search.queued:
        for number in range(search.nodes - 1, -1, -1):
            node = nodes[number]
            table[_slot(table, nodes, node.x, node.y, node.z)] = number + 1
        search.best_distance = search.start_distance = estimate(search, goals, nodes[0], 1.0, 1.0)
        _push(search, queue, 0.0, 0)
    while search.queued:
        number = queue[0].node
        node = nodes[number]
        if node.closed:
            _pop(search, queue)
            continue
        if search.expanded >= until_expanded:
            return Status.PAUSED.value
        if search.nodes + MOST_MOVES > len(nodes) or search.queued + MOST_MOVES > len(queue):
            return Status.FULL.value
        if _lacks_chunk(ground, node):
            return Status.NEEDS_CHUNK.value
        _pop(search, queue)
        node.closed = 1
        search.expanded += 1
        distance = estimate(search, goals, node, 1.0, 1.0)
        met = goal_met(ground, goals, node) if distance < search.pace * _LOOKS_ASIDE else -1
        if met >= 0:
            search.best, search.goal = number, met
            return Status.FOUND.value
        at_frontier = search.goal_unloaded and _at_frontier(ground, goals[0], node)
        search.saw_frontier |= at_frontier
        gain = search.start_distance - distance
        if not node.breath:
            if at_frontier and gain >= search.pace * _WORTHWHILE_BLOCKS:
                search.best = number
                return Status.FRONTIER.value
            if distance < search.best_distance:
                search.best, search.best_distance = number, distance
        _expand(ground, goals, nodes, table, queue, moves, number)
    return Status.EXHAUSTED.value
