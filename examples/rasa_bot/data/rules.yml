version: "3.1"

rules:
  - rule: Start a booking in English
    steps:
      - intent: book_in_english
      - action: booking_form
      - active_loop: booking_form

  - rule: Start a booking in Chinese
    steps:
      - intent: book_in_chinese
      - action: booking_form
      - active_loop: booking_form

  - rule: Finish the booking
    condition:
      - active_loop: booking_form
    steps:
      - action: booking_form
      - active_loop: null
      - slot_was_set:
          - requested_slot: null
      - action: action_finish_booking

  - rule: Cancel the booking
    condition:
      - active_loop: booking_form
    steps:
      - intent: cancel
      - action: action_deactivate_loop
      - active_loop: null
      - action: action_finish_booking

  - rule: Say what the bot can do
    steps:
      - intent: nlu_fallback
      - action: utter_default
