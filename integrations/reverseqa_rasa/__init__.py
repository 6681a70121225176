"""Let the customers of a Rasa bot answer its button prompts in their own words."""

from importlib.util import find_spec

from reverseqa_sdk import UnavailableError

if find_spec("rasa_sdk") is None:
    raise UnavailableError(
        "rasa_sdk is not installed. In the SDK's clone, run: pip install '.[rasa]'"
    )

from reverseqa_rasa.form import ChoiceFormValidationAction
from reverseqa_rasa.outside_forms import ChoiceValidationAction

__all__ = ["ChoiceFormValidationAction", "ChoiceValidationAction"]
