# The bundled UCINet, stage 1 of 5: from the pretrained encoder, at a steady learning rate.
# docs/training.md gives the commands.
start_from: null
encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
architecture: {layers: 12, frozen_layers: 3, lower_layers: 8, option_slots: 2}
step_tokens: 1500
encoder_rate: 1.6e-4
head_rate: 7.0e-4
warmup_share: 0.04
decay_share: 0
dropout: false
checkpoint_steps: 100
train:
  - {path: runs/data/mdata.train.jsonl, epochs: 1.4}
  - {path: runs/data/mdata_transformed.train.jsonl, epochs: 0.4}
  - {path: data/antnet/tdata.train.jsonl, epochs: 1.5}
  - {path: data/circa/circa.train.jsonl, epochs: 1.4}
  - {path: runs/data/sgd_yesno.train.jsonl, epochs: 0.25}
  - {path: data/sgd/sgd_choice.train.jsonl, epochs: 0.5}
  - {path: runs/data/written_choice.train.jsonl, epochs: 1}
  - {path: runs/data/varied_choice.train.jsonl, epochs: 0.3}
  - {path: runs/data/written_yesno.train.jsonl, epochs: 1}
  - {path: runs/data/varied_yesno.train.jsonl, epochs: 0.25}
  - {path: runs/data/framed_choice.train.jsonl, epochs: 0.4}
  - {path: runs/data/framed_yesno.train.jsonl, epochs: 0.35}
dev: []
