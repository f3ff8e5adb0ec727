"""`bot.eyes`: pictures."""

from actors.eyes.api import Eyes, built_in_style
from actors.eyes.changes.differences import Region
from actors.eyes.changes.lookout import Lookout
from actors.eyes.changes.residual import Picture
from actors.eyes.percept import Glimpse, Percept, percept_of
from actors.eyes.photo.exposure import brightened
from actors.eyes.photo.framing import RADII, RADIUS, Framing, frame_photo
from actors.eyes.photo.unseen import Witness
from actors.eyes.photo.viewpoints import Subjects
from actors.eyes.photo.views import VIEW_SIDES, View, Viewing, sheet_of, views_of
from actors.render.frame import Frame, Shown, encode_png
from actors.render.look import Look
from actors.render.packs import Packs
from actors.render.rendering import Renderer, render
from actors.render.scene import FARTHEST, FINE, LONGEST_SIDE, NORMAL, Camera, Quality, Scene
from actors.render.skins import SkinRules

__all__ = [
    "FARTHEST",
    "FINE",
    "LONGEST_SIDE",
    "NORMAL",
    "RADII",
    "RADIUS",
    "VIEW_SIDES",
    "Camera",
    "Eyes",
    "Frame",
    "Framing",
    "Glimpse",
    "Look",
    "Lookout",
    "Packs",
    "Percept",
    "Picture",
    "Quality",
    "Region",
    "Renderer",
    "Scene",
    "Shown",
    "SkinRules",
    "Subjects",
    "View",
    "Viewing",
    "Witness",
    "brightened",
    "built_in_style",
    "encode_png",
    "frame_photo",
    "percept_of",
    "render",
    "sheet_of",
    "views_of",
]
