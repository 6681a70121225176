version: "3.1"

intents:
  - book_in_english
  - book_in_chinese
  - cancel
  - inform
  - affirm
  - deny

entities:
  - departure: {influence_conversation: false}
  - cabin: {influence_conversation: false}
  - extras: {influence_conversation: false}

slots:
  language:
    type: text
    influence_conversation: false
    mappings:
      - {type: from_intent, intent: book_in_english, value: en, conditions: [{active_loop: null}]}
      - {type: from_intent, intent: book_in_chinese, value: zh, conditions: [{active_loop: null}]}
  departure:
    type: categorical
    values: [morning, afternoon, evening]
    influence_conversation: false
    mappings: [{type: custom}]
  cabin:
    type: categorical
    values: [economy, business, first]
    influence_conversation: false
    mappings: [{type: custom}]
  extras:
    type: list
    influence_conversation: false
    mappings: [{type: custom}]
  confirmed:
    type: bool
    influence_conversation: false
    mappings: [{type: custom}]

forms:
  booking_form:
    ignored_intents: [cancel]
    required_slots: [departure, cabin, extras, confirmed]

actions:
  - validate_booking_form
  - action_ask_confirmed
  - action_finish_booking

responses:
  utter_ask_departure:
    - condition: [{type: slot, name: language, value: zh}]
      text: 请问您想早上、下午还是晚上出发？
      buttons:
        - {title: 早上, payload: '/inform{{"departure": "morning"}}'}
        - {title: 下午, payload: '/inform{{"departure": "afternoon"}}'}
        - {title: 晚上, payload: '/inform{{"departure": "evening"}}'}
    - text: Would you like to leave in the morning, afternoon or evening?
      buttons:
        - {title: morning, payload: '/inform{{"departure": "morning"}}'}
        - {title: afternoon, payload: '/inform{{"departure": "afternoon"}}'}
        - {title: evening, payload: '/inform{{"departure": "evening"}}'}

  utter_ask_cabin:
    - condition: [{type: slot, name: language, value: zh}]
      text: 请问您偏向于经济舱、商务舱还是头等舱？
      buttons:
        - {title: 经济舱, payload: '/inform{{"cabin": "economy"}}'}
        - {title: 商务舱, payload: '/inform{{"cabin": "business"}}'}
        - {title: 头等舱, payload: '/inform{{"cabin": "first"}}'}
    - text: Would you like economy class, business class or first class?
      buttons:
        - {title: economy class, payload: '/inform{{"cabin": "economy"}}'}
        - {title: business class, payload: '/inform{{"cabin": "business"}}'}
        - {title: first class, payload: '/inform{{"cabin": "first"}}'}

  utter_ask_extras:
    - condition: [{type: slot, name: language, value: zh}]
      text: 需要加购托运行李、餐食或保险吗？可以多选。
      buttons:
        - {title: 托运行李, payload: '/inform{{"extras": "bag"}}'}
        - {title: 餐食, payload: '/inform{{"extras": "meal"}}'}
        - {title: 保险, payload: '/inform{{"extras": "insurance"}}'}
        - {title: 不加购, payload: '/inform{{"extras": []}}'}
    - text: "Which extras would you like: a checked bag, a meal or insurance?"
      buttons:
        - {title: checked bag, payload: '/inform{{"extras": "bag"}}'}
        - {title: meal, payload: '/inform{{"extras": "meal"}}'}
        - {title: insurance, payload: '/inform{{"extras": "insurance"}}'}
        - {title: no extras, payload: '/inform{{"extras": []}}'}

  utter_confirm:
    - condition: [{type: slot, name: language, value: zh}]
      text: 机票信息：{ticket}。请问是否预订？
      buttons:
        - {title: 预订, payload: /affirm}
        - {title: 不预订, payload: /deny}
    - text: "Here is your ticket: {ticket}. Would you like to book it?"
      buttons:
        - {title: Book it, payload: /affirm}
        - {title: Don't book, payload: /deny}

  utter_booked:
    - condition: [{type: slot, name: language, value: zh}]
      text: 已经帮您预订该航班机票：{ticket}。将跳转至付款页面！
    - text: "Your flight is booked: {ticket}. Now on to payment!"

  utter_not_booked:
    - condition: [{type: slot, name: language, value: zh}]
      text: 本次没有预订。
    - text: Nothing has been booked.

  utter_give_up:
    - condition: [{type: slot, name: language, value: zh}]
      text: 抱歉，我还是没能确定您的选择。请联系人工客服。
    - text: Sorry, I still can't tell what you would like. Please contact our service desk.

  utter_default:
    - text: I can book a flight. Say "book a flight". 我可以订机票，请说“订机票”。
