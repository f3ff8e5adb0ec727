"""The dialog or code of conduct that the server has open on us."""

from collections.abc import Mapping
from typing import Any

from actors.connection.chat.voice import Voice
from actors.connection.chat.wording import checked_command
from actors.connection.context import Context
from actors.connection.dialogs import Conduct, Dialog
from actors.connection.link import Link
from actors.connection.requests import Answer
from actors.events import EventKind, quoted
from actors.protocol import messages as m
from actors.runtime import BodyError


class NoPrompt(BodyError):
    reason = "no-prompt"
    hint = "check the bot's status"

    def __init__(self) -> None:
        super().__init__("the server has no dialog or code of conduct open")


class Prompts:
    def __init__(
        self,
        context: Context,
        link: Link,
        language: Mapping[str, str],
        registries: Mapping[str, m.Registry],
    ) -> None:
        self._context = context
        self._link = link
        self._language = language
        self._registries = registries
        self._open: Dialog | Conduct | None = None

    def handle(self, message: m.Message) -> None:
        match message:
            case m.ShowDialog():
                self._show(Dialog(self._look_up(message.dialog), self._language))
            case m.ClearDialog() if isinstance(self._open, Dialog):
                self.close()
            case m.CodeOfConduct() if self._context.settings.accept_code_of_conduct:
                self._link.send(m.AcceptCodeOfConduct())
            case m.CodeOfConduct():
                self._show(Conduct(message.text))

    def close(self) -> None:
        self._open = None
        self._context.state_holder.post(prompt=None)

    async def answer(self, answer: Answer, voice: Voice | None) -> None:
        """Raises `BodyError`, leaving the prompt open, if the answer does not fit it."""
        if self._open is None:
            raise NoPrompt
        match self._open.press(answer.button, answer.values):
            case m.ShowDialog() as another:
                self.handle(another)
            case m.Message() as message:
                self._link.send(message)
                self.close()
            case str(text):
                command = checked_command(text)
                if voice is None:
                    raise BodyError("that button runs a command, which needs us in the world")
                if answer.check:
                    answer.check(command)
                self.close()
                await voice.run_command(command)
            case None:
                self.close()

    def _show(self, shown: Dialog | Conduct) -> None:
        self._open = shown
        self._context.state_holder.post(prompt=shown.prompt)
        self._context.events.add(
            EventKind.SYSTEM, f"the server shows a prompt: {quoted(shown.prompt.title)}"
        )

    def _look_up(self, dialog: Any) -> Mapping[str, Any]:
        """A dialog is given whole, by id or by name."""
        known = self._registries.get("dialog", {})
        if isinstance(dialog, int):
            dialog = dict(enumerate(known)).get(dialog)
        if isinstance(dialog, str):
            dialog = known.get(dialog.removeprefix("minecraft:"))
        return dialog if isinstance(dialog, Mapping) else {"title": "An unknown dialog"}
