recipe: default.v1
assistant_id: flight_booking
language: en

# Intents only start and cancel a booking, so keywords do, and need no tokenizer for Chinese.
pipeline:
  - name: KeywordIntentClassifier
    case_sensitive: false
  - name: FallbackClassifier

policies:
  - name: RulePolicy
