"""Tools that join, talk and leave."""
