"""Drive a state machine from free-text replies. Needs no state-machine library."""

from reverseqa_fsm.bindings import Binding, StateMachineBinding, TransitionsBinding
from reverseqa_fsm.conversation import Conversation, Turn
from reverseqa_fsm.events import EVENTS

__all__ = [
    "EVENTS",
    "Binding",
    "Conversation",
    "StateMachineBinding",
    "TransitionsBinding",
    "Turn",
]
