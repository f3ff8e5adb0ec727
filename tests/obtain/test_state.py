import json

import cattrs

from actors import BlockPos
from actors.obtain import ObtainState

SAVED = {
    "origin": [0, 64, 0],
    "step": "searching, to mine 3 diamond from diamond_ore (iron_pickaxe)",
    "steps": 13,
    "done": 11,
    "shunned": [[4, 12, 9]],
    "spared": {"oak_log": "we see no wild oak_log"},
    "searches": {"oak_log": {"legs": 2, "missed": 1}},
    "chests": [[3, 64, 0]],
    "stations": [[1, 14, 2]],
    "smelting": [[1, 14, 2]],
    "needed": ["diamond", "stick"],
    "carried": {"bread": 5},
    "lastSeen": {"bread": 4, "tuff": 30},
    "monsters": True,
    "perils": [[9, 30, 9]],
    "lastDeath": 1790000000000,
    "goingBack": True,
    "refused": 2,
    "tried": [[5, -53, 1], [5, -53, 1]],
    "branch mine": {"start": [2, -53, 7], "legs": 4},
    "legs": {"diamond": 9.25},
    "heading": 3,
    "turns": 1,
    "trail": [[2, -53, 7]],
    "caves": [[20, -40, 7]],
}


def test_every_stored_key_is_loaded_and_saved_again():
    state = cattrs.structure(SAVED, ObtainState)
    assert state.origin.centre.y == 64.5 and state.branch_mine.start == BlockPos(2, -53, 7)
    assert json.loads(json.dumps(cattrs.unstructure(state))) == SAVED | {
        "scouting": {},
        "setbacks": [],
        "wanted": {},
        "methods": {},
        "watched": [],
        "differing": {},
        "fights": False,
    }
