"""Tools for notes, knowledge and images."""
