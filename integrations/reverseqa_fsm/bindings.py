"""Fire a conversation's events on a `transitions` or `python-statemachine` machine.

The bindings only call the machine that they are given, so neither library is imported.
"""

import inspect
from abc import ABC, abstractmethod
from enum import Enum
from typing import Any

import attrs

from reverseqa_fsm.conversation import Conversation, Turn
from reverseqa_sdk import InvalidInputError


class Binding(ABC):
    """A state asks the slot of the same name. Subclass this to bind another library."""

    def __init__(self, conversation: Conversation, machine: Any) -> None:
        self.conversation = conversation
        self.machine = machine

    @abstractmethod
    def active_states(self) -> list[str]:
        """The names of the states that the machine is in."""

    @abstractmethod
    def accepts(self, event: str) -> bool:
        """Whether a transition for `event` leaves an active state, whatever its guards say."""

    @abstractmethod
    def fire(self, turn: Turn) -> Any:
        """Send `turn.event`. An asynchronous machine returns an awaitable."""

    def ask(self) -> str | None:
        """Start the current state's slot and return its question; None if it has no slot."""
        name = self._current_slot()
        if name is None:
            self.conversation.drop_question()
            return None
        # Checked now, so that a missing way out shows on the first run and not on a rare reply.
        for event in self.conversation.events.closing(self.conversation.slots[name]):
            if not self.accepts(event):
                raise InvalidInputError(
                    f"The state {name!r} has no transition for {event!r}. "
                    "Add one, or rename the event with Conversation(events=...)."
                )
        return self.conversation.ask(name)

    def reply(self, text: str | None) -> Turn:
        """Read a reply and fire its event. The turn's `prompt` is the next question, if any."""
        self._follow_machine()
        turn = self.conversation.reply(text)
        if self.accepts(turn.event) and inspect.isawaitable(fired := self.fire(turn)):
            if inspect.iscoroutine(fired):
                fired.close()
            raise InvalidInputError("This machine is asynchronous. Use `await areply(text)`.")
        return self._with_next_prompt(turn)

    async def areply(self, text: str | None) -> Turn:
        """`reply` for an event loop, with a synchronous or an asynchronous machine."""
        self._follow_machine()
        turn = await self.conversation.areply(text)
        if self.accepts(turn.event) and inspect.isawaitable(fired := self.fire(turn)):
            await fired
        return self._with_next_prompt(turn)

    def _current_slot(self) -> str | None:
        names = [name for name in self.active_states() if name in self.conversation.slots]
        if len(names) > 1:
            raise InvalidInputError(f"The states {names} are all active. Ask one slot at a time.")
        return names[0] if names else None

    def _follow_machine(self) -> None:
        name = self._current_slot()
        if name is None:
            raise InvalidInputError(
                f"The machine is in {self.active_states()}, which asks nothing. "
                f"Only these states take a reply: {', '.join(self.conversation.slots)}."
            )
        if self.conversation.asking is None:
            self.ask()
        elif self.conversation.asking != name:
            # Reading on would fill one slot from the answer to another's question.
            raise InvalidInputError(
                f"The last question was for {self.conversation.asking!r}, but the machine is in "
                f"{name!r}. Restore the machine's state too, or call ask() after moving it."
            )

    def _with_next_prompt(self, turn: Turn) -> Turn:
        if turn.prompt is not None and self._current_slot() == turn.outcome.slot:
            return turn
        return attrs.evolve(turn, prompt=self.ask())


class TransitionsBinding(Binding):
    """For a `transitions.Machine`. Callbacks and conditions get the keyword argument `turn`."""

    def __init__(self, conversation: Conversation, machine: Any, model: Any = None) -> None:
        """`model` says which of the machine's models this conversation drives, if it has many."""
        super().__init__(conversation, machine)
        if model is None and len(machine.models) != 1:
            raise InvalidInputError("Pass model=, since this machine has several models or none.")
        self.model = machine.models[0] if model is None else model

    def active_states(self) -> list[str]:
        return [state.name if isinstance(state, Enum) else state for state in self._states()]

    def accepts(self, event: str) -> bool:
        return event in self.machine.get_triggers(*self._states())

    def fire(self, turn: Turn) -> Any:
        return self.model.trigger(turn.event, turn=turn)

    def _states(self) -> list[Any]:
        state = getattr(self.model, self.machine.model_attribute)
        return state if isinstance(state, list) else [state]


class StateMachineBinding(Binding):
    """For a `statemachine.StateMachine` or `StateChart`. Callbacks may take `turn`."""

    def active_states(self) -> list[str]:
        return [state.id for state in self._states()]

    def accepts(self, event: str) -> bool:
        return any(each.match(event) for state in self._states() for each in state.transitions)

    def fire(self, turn: Turn) -> Any:
        return self.machine.send(turn.event, turn=turn)

    def _states(self) -> list[Any]:
        if hasattr(self.machine, "configuration"):  # from version 3, which can be in many states
            return list(self.machine.configuration)
        return [self.machine.current_state]
