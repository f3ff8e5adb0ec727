"""Blueprints as text: a legend, layers from the bottom up, shapes, and ways to repeat them."""

from actors.builder.text.parsing import parse_text
from actors.builder.text.writing import to_text

__all__ = ["SYNTAX", "parse_text", "to_text"]

SYNTAX = """A blueprint's lines, besides legend and layers (x east, y up, z south):
box|walls|line|cylinder|sphere|dome|cone BLOCK 0,0,0 6,4,6 (two corners; "hollow" may lead)
sphere|dome|cylinder|cone BLOCK 3,0,3 radius 3 [height 5]
gable oak_stairs 0,5,0 8,5,6 [along x] [overhang 1] [ends oak_planks]
hip oak_stairs 0,5,0 8,5,6 [overhang 1]
set BLOCK 1,2,3
BLOCK: stone | oak_stairs[facing=north] | 70%stone,30%andesite | a legend's character
S = oak_sign text "line 1" "line 2"
F = item_frame[facing=south] holds diamond
repeat 3 by 4,0,0 [as n] ... end repeat
mirror x between 0 and 8 ... end mirror
part NAME ... end part; then: place NAME 4,0,0 [turn 90] [mirror x]
param w = 9; let m = w/2; if w>7 ... end if; move 1,0,1; sums in points: w-1,0,m; {wood}_log"""
"""For a model, which has no manual."""
