"""Answer a customer's side question from what the bot's builder supplied."""

from reverseqa_sdk.knowledge.answers import Answer, Entry, Fact, Knowledge
from reverseqa_sdk.knowledge.declarations import load_knowledge
from reverseqa_sdk.knowledge.facts import FactBase
from reverseqa_sdk.knowledge.faq import Faq

__all__ = ["Answer", "Entry", "Fact", "FactBase", "Faq", "Knowledge", "load_knowledge"]
