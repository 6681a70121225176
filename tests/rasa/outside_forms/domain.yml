version: "3.1"

intents:
  - order_drink
  - order_snack

slots:
  drink:
    type: categorical
    values: [tea, coffee, juice]
    influence_conversation: false
    mappings: [{type: custom}]
  snack:
    type: categorical
    values: [nuts, fruit]
    influence_conversation: false
    mappings: [{type: custom, action: action_fill_snack}]

actions:
  - action_validate_slot_mappings
  - action_fill_snack

responses:
  utter_ask_drink:
    - text: Would you like tea, coffee or juice?
  utter_ask_snack:
    - text: Nuts or fruit?
      buttons:
        - {title: Nuts, payload: /SetSlots(snack=nuts)}
        - {title: Fruit, payload: /SetSlots(snack=fruit)}
