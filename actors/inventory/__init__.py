"""Windows and clicks."""

from actors.inventory.actor import PART_SLOTS as PART_SLOTS
from actors.inventory.actor import BodyPart as BodyPart
from actors.inventory.actor import CloseWindow as CloseWindow
from actors.inventory.actor import Conjure as Conjure
from actors.inventory.actor import Equip as Equip
from actors.inventory.actor import Equipped as Equipped
from actors.inventory.actor import Hold as Hold
from actors.inventory.actor import Inventory as Inventory
from actors.inventory.actor import SendClicks as SendClicks
from actors.inventory.actor import TakeOff as TakeOff
from actors.inventory.actor import Toss as Toss
from actors.inventory.actor import worn_on as worn_on
from actors.inventory.batch import Batch as Batch
from actors.inventory.choosing import Choice as Choice
from actors.inventory.choosing import check_may_wear_down as check_may_wear_down
from actors.inventory.choosing import choose as choose
from actors.inventory.choosing import identity as identity
from actors.inventory.choosing import is_brew as is_brew
from actors.inventory.choosing import is_called as is_called
from actors.inventory.choosing import slot_of as slot_of
from actors.inventory.choosing import slot_to_hold as slot_to_hold
from actors.inventory.choosing import slots_of as slots_of
