# The bundled UCINet, stage 2 of 5: with the teacher's labels and a falling learning rate.
# docs/training.md gives the commands.
start_from: runs/ucinet-1
seed: 1
step_tokens: 1500
encoder_rate: 1.3e-4
head_rate: 5.0e-4
warmup_share: 0.02
decay_share: 0.9
triplet_weight: 0.1
dropout: false
checkpoint_steps: 100
train:
  - {path: runs/data/mdata.train.jsonl, epochs: 2.5}
  - {path: runs/data/mdata_transformed.train.jsonl, epochs: 0.5}
  - {path: runs/taught/tdata.train.jsonl, epochs: 3.5}
  - {path: data/circa/circa.train.jsonl, epochs: 2.2}
  - {path: runs/data/sgd_yesno.train.jsonl, epochs: 0.4}
  - {path: data/sgd/sgd_choice.train.jsonl, epochs: 1.2}
  - {path: runs/data/written_choice.train.jsonl, epochs: 1.5}
  - {path: runs/data/varied_choice.train.jsonl, epochs: 0.3}
  - {path: runs/data/written_yesno.train.jsonl, epochs: 1.6}
  - {path: runs/data/varied_yesno.train.jsonl, epochs: 0.25}
  - {path: runs/data/framed_choice.train.jsonl, epochs: 0.35}
  - {path: runs/data/framed_yesno.train.jsonl, epochs: 0.6}
dev: []
