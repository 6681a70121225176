version: "3.1"

# A keyword is a regular expression between word boundaries, which Chinese lacks: hence the ".*".
nlu:
  - intent: cancel
    examples: |
      - cancel
      - never mind
      - .*取消.*
      - .*不订了.*
  - intent: book_in_english
    examples: |
      - flights?
      - tickets?
  - intent: book_in_chinese
    examples: |
      - .*机票.*
      - .*航班.*
