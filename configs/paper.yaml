# UCINet as the paper describes it. docs/paper.md gives the commands and the switches.
start_from: null
architecture:
  jieba_words: true
  separate_encoders: true
  hints: false
  layers: 6
  lower_layers: 6
  width: 256
  heads: 8
  head_width: 256
  hops: 3
  option_slots: 1
  option_encoding: true
  reward_vector: true
triplet_weight: 1
margin: 1.3
encoder_rate: 2.0e-4
head_rate: 1.0e-3
warmup_share: 0.08
decay_share: 0.7
replies_per_question: 12
step_tokens: 1000
threads: 1
train:
  - {path: data/antnet/mdata.train.jsonl, epochs: 20}
dev: [data/antnet/mdata.dev.jsonl]
