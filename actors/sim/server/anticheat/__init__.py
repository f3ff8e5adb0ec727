"""An anti-cheat that behaves as Grim does (github.com/GrimAnticheat/Grim, its source of 2025-26).

The checks bear Grim's names, and the figures are those of its default configuration.
"""
