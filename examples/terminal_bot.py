"""Book a flight in a terminal: python examples/terminal_bot.py [--language zh]

The dialogue is that of Table 1 in the UCINet paper, with a question about extras added.
Ask "how much is business class?" or "how much baggage can I bring?" at any point.
"""

import argparse
import io
import sys

import attrs

from reverseqa_fsm import Conversation, Turn
from reverseqa_sdk import ChoiceInferer, ChoiceSlot, ConfirmSlot, Option, ReverseQAError
from reverseqa_sdk.knowledge import Entry, Fact, FactBase, Faq

# (state, event): next state. Any other event stays put and asks its follow-up question.
TRANSITIONS = {
    ("departure", "filled"): "cabin",
    ("cabin", "filled"): "extras",
    ("extras", "filled"): "confirm",
    ("confirm", "confirmed"): "booked",
    ("confirm", "denied"): "cancelled",
    **{(state, "exhausted"): "gave_up" for state in ("departure", "cabin", "extras", "confirm")},
}
VALUES = {
    "departure": ["morning", "afternoon", "evening"],
    "cabin": ["economy", "business", "first"],
    "extras": ["baggage", "meal", "insurance"],
}


@attrs.frozen
class Script:
    """Everything that the bot says in one language. `options` is in the order of `VALUES`."""

    questions: dict[str, str]
    options: dict[str, list[str]]
    lines: dict[str, str]
    facts: list[Fact]
    faq: list[Entry]


ENGLISH = Script(
    questions={
        "departure": "Would you like to leave in the morning, afternoon or evening?",
        "cabin": "Would you like economy class, business class or first class?",
        "extras": "Would you like any extras: a checked bag, a meal or travel insurance?",
        "confirm": "Would you like to book it?",
    },
    options={
        "departure": ["morning", "afternoon", "evening"],
        "cabin": ["economy class", "business class", "first class"],
        "extras": ["checked bag", "meal", "travel insurance"],
    },
    lines={
        "bot": "Bot: ",
        "you": "You: ",
        "comma": ", ",
        "nothing": "none",
        "hello": "Let's book your flight from Beijing to Shanghai tomorrow.",
        "summary": "Beijing to Shanghai, tomorrow {departure}, {cabin}. Extras: {extras}.",
        "booked": "Your flight is booked.",
        "cancelled": "All right, nothing was booked.",
        "gave_up": "Sorry, we couldn't settle that, so nothing was booked. Please call our desk.",
        "left": "Goodbye. Nothing was booked.",
    },
    facts=[
        Fact("economy class", "price", "$180"),
        Fact("business class", "price", "$520"),
        Fact("first class", "price", "$940"),
        Fact("checked bag", "price", "$30"),
        Fact("meal", "price", "$12.50"),
        Fact("travel insurance", "price", "$8"),
    ],
    faq=[
        Entry(
            [
                "How much baggage can I bring?",
                "What is the baggage allowance?",
                "How many bags can I take?",
            ],
            "You can bring one cabin bag of up to 8 kg. A checked bag may weigh 23 kg.",
        ),
        Entry(["Can I get a refund?", "Is the ticket refundable?"], "Refunds are free for a day."),
    ],
)
CHINESE = Script(
    questions={
        "departure": "请问您想早上、下午还是晚上出发？",
        "cabin": "请问您偏向于经济舱、商务舱还是头等舱？",
        "extras": "请问您需要哪些附加服务：托运行李、机上餐食、旅行保险？",
        "confirm": "请问是否预订？",
    },
    options={
        "departure": ["早上", "下午", "晚上"],
        "cabin": ["经济舱", "商务舱", "头等舱"],
        "extras": ["托运行李", "机上餐食", "旅行保险"],
    },
    lines={
        "bot": "客服：",
        "you": "您：",
        "comma": "、",
        "nothing": "无",
        "hello": "为您预订明天从北京去上海的机票。",
        "summary": "北京至上海，明天{departure}出发，{cabin}。附加服务：{extras}。",
        "booked": "已经帮您预订该航班机票。",
        "cancelled": "好的，没有为您预订。",
        "gave_up": "抱歉，没能确认您的选择，没有为您预订。请联系人工客服。",
        "left": "再见，没有为您预订。",
    },
    facts=[
        Fact("经济舱", "价格", "1280元"),
        Fact("商务舱", "价格", "3680元"),
        Fact("头等舱", "价格", "6600元"),
        Fact("托运行李", "价格", "200元"),
        Fact("机上餐食", "价格", "88元"),
        Fact("旅行保险", "价格", "50元"),
    ],
    faq=[
        Entry(
            ["可以带多少行李？", "行李额是多少？", "能带几件行李？"],
            "可以随身带一件8公斤以内的行李，托运行李每件限重23公斤。",
        ),
        Entry(["可以退票吗？", "退票怎么办理？"], "订票后一天内可以免费退票。"),
    ],
)


def start(script: Script) -> Conversation:
    ask = script.questions
    options = {name: list(map(Option, script.options[name], VALUES[name])) for name in VALUES}
    slots = [
        ChoiceSlot("departure", ask["departure"], options["departure"]),
        # The first cabin is the cheapest, so it is a safe reading of "any is fine".
        ChoiceSlot("cabin", ask["cabin"], options["cabin"], first_if_indifferent=True),
        ChoiceSlot("extras", ask["extras"], options["extras"], multiple=True, min_values=0),
        ConfirmSlot("confirm", ask["confirm"]),
    ]
    knowledge = [FactBase(script.facts), Faq(script.faq)]
    return Conversation(slots, ChoiceInferer(), knowledge=knowledge)


def summary(script: Script, conversation: Conversation) -> str:
    def text(name: str, value: str) -> str:
        return script.options[name][VALUES[name].index(value)]

    values = conversation.values
    extras = script.lines["comma"].join(text("extras", value) for value in values["extras"])
    return script.lines["summary"].format(
        departure=text("departure", values["departure"]),
        cabin=text("cabin", values["cabin"]),
        extras=extras or script.lines["nothing"],
    )


def chat(script: Script) -> None:
    def say(text: str | None) -> None:
        print(script.lines["bot"], text, sep="")

    def listen() -> Turn:
        turn = conversation.reply(input(script.lines["you"]))
        if turn.side_answer:
            say(turn.side_answer)
        return turn

    conversation = start(script)
    say(script.lines["hello"])
    state = "departure"
    while state in conversation.slots:
        if state == "confirm":
            say(summary(script, conversation))
        say(conversation.ask(state))
        turn = listen()
        while (state, turn.event) not in TRANSITIONS:
            say(turn.prompt)
            turn = listen()
        state = TRANSITIONS[state, turn.event]
    say(script.lines[state])
    if state == "booked":
        # A real bot would send this to its booking system.
        print("Booking:", {name: conversation.values[name] for name in VALUES})


def main() -> None:
    parser = argparse.ArgumentParser(description="Book a flight by answering in your own words.")
    parser.add_argument("--language", choices=["en", "zh"], default="en")
    script = CHINESE if parser.parse_args().language == "zh" else ENGLISH
    if isinstance(sys.stdin, io.TextIOWrapper):
        # In some terminals, backspace leaves half of a Chinese character behind.
        sys.stdin.reconfigure(errors="replace")
    try:
        chat(script)
    except (EOFError, KeyboardInterrupt):
        print("\n", script.lines["bot"], script.lines["left"], sep="")
    except ReverseQAError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
