from reverseqa_rasa import ChoiceValidationAction


class ValidateSlots(ChoiceValidationAction):
    def name(self):
        return "action_validate_slot_mappings"


class FillSnack(ChoiceValidationAction):
    def name(self):
        return "action_fill_snack"
