"""Top-down maps. `picture` is imported on its own, because it loads Pillow."""

from actors.render.maps.characters import GLYPHS as GLYPHS
from actors.render.maps.characters import Glyphs as Glyphs
from actors.render.maps.characters import glyphs as glyphs
from actors.render.maps.charts import Chart as Chart
from actors.render.maps.charts import Mode as Mode
from actors.render.maps.charts import Scope as Scope
from actors.render.maps.charts import chart as chart
from actors.render.maps.markers import Marker as Marker
from actors.render.maps.markers import Role as Role
from actors.render.maps.tiles import Tile as Tile
from actors.render.maps.tiles import beside as beside
from actors.render.maps.tiles import kinds_of as kinds_of
