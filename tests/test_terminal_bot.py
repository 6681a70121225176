import ast
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Runs the script as `python examples/terminal_bot.py` would, less what a plain install lacks.
PLAIN_INSTALL = (
    "import runpy, sys;"
    "sys.modules.update(dict.fromkeys(['transitions', 'statemachine', 'torch', 'rasa_sdk']));"
    "sys.argv.pop(0);"
    "runpy.run_path(sys.argv[0], run_name='__main__')"
)


def talk(language, replies, python=()):
    lines = [reply if isinstance(reply, bytes) else reply.encode() for reply in replies]
    path = os.pathsep.join([str(ROOT), str(ROOT / "integrations")])
    run = subprocess.run(
        [sys.executable, *python, ROOT / "examples/terminal_bot.py", "--language", language],
        input=b"".join(line + b"\n" for line in lines),
        capture_output=True,
        env={**os.environ, "PYTHONPATH": path, "PYTHONIOENCODING": "utf-8:strict"},
        timeout=300,
    )
    assert run.returncode == 0, run.stderr.decode()
    assert b"Traceback" not in run.stderr
    return run.stdout.decode()


def booking(output):
    _, found, fields = output.partition("Booking: ")
    return ast.literal_eval(fields) if found else None


@pytest.mark.parametrize(
    ("language", "replies", "said"),
    [
        (
            "en",
            [
                "I can't get up in time in the morning.",
                "the second one",
                "They are all fine.",
                "a bag and a meal please",
                "OK, I'll take it.",
            ],
            [
                "Which should it be: afternoon or evening?",
                "tomorrow evening, economy class. Extras: checked bag, meal.",
                "Your flight is booked.",
            ],
        ),
        (
            "zh",
            ["早上起不来", "第二个", "都行", "我要托运行李和机上餐食", "好的，订吧"],
            [
                "那您选下午还是晚上？",
                "明天晚上出发，经济舱。附加服务：托运行李、机上餐食。",
                "已经帮您预订",
            ],
        ),
    ],
    ids=["en", "zh"],
)
def test_the_papers_dialogue_ends_in_a_booking(language, replies, said):
    output = talk(language, replies)
    expected = {"departure": "evening", "cabin": "economy", "extras": ["baggage", "meal"]}
    assert booking(output) == expected, output
    assert [line for line in said if line not in output] == []


def test_a_plain_install_books_a_flight_without_extras():
    replies = ["morning", "business class", "no thanks", "yes"]
    output = talk("en", replies, python=["-c", PLAIN_INSTALL])
    assert booking(output) == {"departure": "morning", "cabin": "business", "extras": []}, output
    assert "Extras: none." in output


def test_a_change_of_plan_is_asked_again_and_a_no_books_nothing():
    output = talk("en", ["morning", "first class", "meal", "yes, but make it 3pm", "no"])
    assert output.count("I need a clear yes or no") == 1, output
    assert output.endswith("All right, nothing was booked.\n")


def test_unreadable_replies_use_up_the_attempts_and_book_nothing():
    output = talk("zh", ["下午", "", "长" * 3_000, "经".encode()[:2], "经济舱"])
    assert output.count("没听明白") == 2, output
    assert output.endswith("请联系人工客服。\n")


def test_end_of_input_at_the_confirmation_books_nothing():
    output = talk("en", ["evening", "economy class", "meal"])
    assert "Would you like to book it?" in output
    assert output.endswith("\nBot: Goodbye. Nothing was booked.\n")


@pytest.mark.parametrize(
    ("language", "replies", "answers", "asked"),
    [
        (
            "en",
            "evening|how much is business?|how much luggage can I bring?|how much?|"
            "business class|meal|yes",
            ["business class, price: $520.", "23 kg", "first class, price: $940."],
            "Would you like economy class, business class or first class?",
        ),
        (
            "zh",
            "晚上|商务舱多少钱？|能带多少行李？|多少钱？|商务舱|机上餐食|是",
            ["商务舱的价格：3680元。", "23公斤", "头等舱的价格：6600元。"],
            "请问您偏向于经济舱、商务舱还是头等舱？",
        ),
    ],
    ids=["en", "zh"],
)
def test_price_and_baggage_questions_are_answered_in_mid_form(language, replies, answers, asked):
    output = talk(language, replies.split("|"))
    assert booking(output) == {"departure": "evening", "cabin": "business", "extras": ["meal"]}
    turns = output.split(asked)[1:-1]
    assert [answer in turn for answer, turn in zip(answers, turns, strict=True)] == [True] * 3
