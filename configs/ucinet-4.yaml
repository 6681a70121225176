# The bundled UCINet, stage 4 of 5: a short polish of the pruned network, on labels alone.
# docs/training.md gives the commands.
start_from: runs/ucinet-3
seed: 3
threads: 1
step_tokens: 1800
encoder_rate: 3.0e-5
head_rate: 6.0e-5
warmup_share: 0.08
decay_share: 0.9
triplet_weight: 0
dropout: false
checkpoint_steps: 100
train:
  - {path: runs/data/mdata.train.jsonl, epochs: 0.5}
  - {path: runs/data/mdata_transformed.train.jsonl, epochs: 0.05}
  - {path: runs/taught/tdata.train.jsonl, epochs: 0.6}
  - {path: data/circa/circa.train.jsonl, epochs: 0.2}
  - {path: runs/data/sgd_yesno.train.jsonl, epochs: 0.03}
  - {path: data/sgd/sgd_choice.train.jsonl, epochs: 0.8}
  - {path: runs/data/written_choice.train.jsonl, epochs: 0.15}
  - {path: runs/data/varied_choice.train.jsonl, epochs: 0.02}
  - {path: runs/data/written_yesno.train.jsonl, epochs: 0.2}
  - {path: runs/data/varied_yesno.train.jsonl, epochs: 0.015}
  - {path: runs/data/framed_choice.train.jsonl, epochs: 0.04}
  - {path: runs/data/framed_yesno.train.jsonl, epochs: 0.05}
dev: []
