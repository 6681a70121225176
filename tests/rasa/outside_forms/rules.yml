version: "3.1"

rules:
  - rule: Offer a drink
    steps:
      - intent: order_drink
      - action: utter_ask_drink

  - rule: Offer a snack
    steps:
      - intent: order_snack
      - action: utter_ask_snack
