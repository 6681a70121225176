# The bundled UCINet, stage 3 of 5: pruned to half its feed-forward units, and imitating stage 2.
# docs/training.md gives the commands.
start_from: runs/ucinet-2
prune_to: 768
imitation_weight: 1
seed: 2
threads: 1
step_tokens: 1200
encoder_rate: 7.0e-5
head_rate: 1.0e-4
warmup_share: 0.03
decay_share: 0.9
triplet_weight: 0
dropout: false
checkpoint_steps: 100
train:
  - {path: runs/data/mdata.train.jsonl, epochs: 1}
  - {path: runs/data/mdata_transformed.train.jsonl, epochs: 0.1}
  - {path: runs/taught/tdata.train.jsonl, epochs: 1.5}
  - {path: data/circa/circa.train.jsonl, epochs: 1}
  - {path: runs/data/sgd_yesno.train.jsonl, epochs: 0.1}
  - {path: data/sgd/sgd_choice.train.jsonl, epochs: 0.4}
  - {path: runs/data/written_choice.train.jsonl, epochs: 0.5}
  - {path: runs/data/varied_choice.train.jsonl, epochs: 0.08}
  - {path: runs/data/written_yesno.train.jsonl, epochs: 0.6}
  - {path: runs/data/varied_yesno.train.jsonl, epochs: 0.05}
  - {path: runs/data/framed_choice.train.jsonl, epochs: 0.1}
  - {path: runs/data/framed_yesno.train.jsonl, epochs: 0.15}
dev: []
