"""Reading the plain JSON in a folder of mods' jars. Nothing in them is run or unpacked."""

from actors.connection.mods_folder.jars import read_mods as read_mods
