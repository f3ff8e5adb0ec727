"""The one gate for every change to the world: the user's limits, whose it is, and what explodes.

Skills choose what to do. The hands ask here before each dig, placement, use, blow and pickup.
"""

from actors.gate.blocks import Land as Land
from actors.gate.blocks import whose_block as whose_block
from actors.gate.checks import check_blow as check_blow
from actors.gate.checks import check_click as check_click
from actors.gate.checks import check_dig as check_dig
from actors.gate.checks import check_pickup as check_pickup
from actors.gate.checks import check_place as check_place
from actors.gate.checks import check_touch as check_touch
from actors.gate.checks import check_use_block as check_use_block
from actors.gate.checks import check_use_item as check_use_item
from actors.gate.intent import UNASKED as UNASKED
from actors.gate.intent import Intent as Intent
from actors.gate.owner import Owner as Owner
from actors.gate.things import is_breeding_stock as is_breeding_stock
from actors.gate.things import may_ride as may_ride
from actors.gate.things import may_strike as may_strike
from actors.gate.things import only_somebodys as only_somebodys
from actors.gate.things import whose_drop as whose_drop
from actors.gate.things import whose_mob as whose_mob
from actors.gate.things import whose_station as whose_station
