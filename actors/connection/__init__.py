"""Reaching a server, logging in, staying on and talking."""

from actors.connection.actor import Connection as Connection
from actors.connection.errors import NetworkError as NetworkError
from actors.connection.lan import LanWorld as LanWorld
from actors.connection.lan import listen_for_lan as listen_for_lan
from actors.connection.outbox import Outbox as Outbox
from actors.connection.play import Dial as Dial
from actors.connection.play import Play as Play
from actors.connection.requests import Answer as Answer
from actors.connection.requests import CommandSent as CommandSent
from actors.connection.requests import Connect as Connect
from actors.connection.requests import Disconnect as Disconnect
from actors.connection.requests import Quit as Quit
from actors.connection.requests import RunCommand as RunCommand
from actors.connection.requests import Said as Said
from actors.connection.requests import Say as Say
from actors.connection.settings import ConnectionSettings as ConnectionSettings
from actors.connection.state import ConnectionState as ConnectionState
from actors.connection.state import Phase as Phase
from actors.connection.state import Prompt as Prompt
from actors.connection.state import PromptField as PromptField
from actors.connection.status import ServerStatus as ServerStatus
from actors.connection.status import ping as ping
from actors.connection.target import Target as Target
from actors.connection.target import parse_address as parse_address
