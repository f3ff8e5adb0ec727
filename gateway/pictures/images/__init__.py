"""Pictures that a model supplies. Only a child process decodes them, under a time and memory cap.

The child imports this package, so `limits`, `markup`, `rasters`, `drawing`, `sheet` and `worker`
import nothing else of ours.
"""
