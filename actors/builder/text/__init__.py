"""Blueprints as text: a legend, layers from the bottom up, shapes, and ways to repeat them."""

from actors.builder.text.parsing import parse_text
from actors.builder.text.writing import to_text

__all__ = ["parse_text", "to_text"]
