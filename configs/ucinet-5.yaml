# The bundled UCINet, stage 5 of 5: near misses and circumstances, while imitating stage 2.
# docs/training.md gives the commands.
start_from: runs/ucinet-4
imitate: runs/ucinet-2
imitation_weight: 0.5
seed: 4
threads: 1
step_tokens: 1500
encoder_rate: 7.0e-5
head_rate: 1.2e-4
warmup_share: 0.04
decay_share: 0.9
triplet_weight: 0
dropout: false
checkpoint_steps: 100
train:
  - path: runs/data/mdata.train.jsonl
    epochs: 1
    credit: >-
      Yao et al., "Deep Human Answer Understanding for Natural Reverse QA", written and labelled
      by its participants (github.com/NlpResearch/AntNet-rverseQA). The repository states no licence.
  - {path: runs/data/mdata_transformed.train.jsonl, epochs: 0.4, credit: "Mdata, as above, with swapped names and distractors."}
  - {path: data/antnet/tdata.train.jsonl, epochs: 0.8, credit: As Mdata.}
  - path: data/circa/circa.train.jsonl
    epochs: 0.8
    credit: >-
      Circa, by Louis, Roth and Radlinski (EMNLP 2020), labelled by its annotators
      (github.com/google-research-datasets/circa). Taken as CC BY-SA 4.0.
  - path: runs/data/sgd_yesno.train.jsonl
    epochs: 0.2
    credit: >-
      The Schema-Guided Dialogue set, by Rastogi et al. (AAAI 2020;
      github.com/google-research-datasets/dstc8-schema-guided-dialogue). CC BY-SA 4.0.
  - {path: data/sgd/sgd_choice.train.jsonl, epochs: 0.8, credit: "Schema-Guided Dialogue, as above."}
  - {path: runs/data/written_choice.train.jsonl, epochs: 1, credit: &own "This project's corpus: model-written and model-labelled. Apache-2.0."}
  - {path: runs/data/varied_choice.train.jsonl, epochs: 0.2, credit: *own}
  - {path: runs/data/written_yesno.train.jsonl, epochs: 1, credit: *own}
  - {path: runs/data/varied_yesno.train.jsonl, epochs: 0.15, credit: *own}
  - {path: runs/data/framed_choice.train.jsonl, epochs: 0.27, credit: *own}
  - {path: runs/data/framed_yesno.train.jsonl, epochs: 0.35, credit: *own}
  - {path: runs/data/near_misses.train.jsonl, epochs: 0.9, credit: *own}
  - {path: runs/data/circumstances.train.jsonl, epochs: 0.3, credit: *own}
dev:
  - data/antnet/mdata.dev.jsonl
  - data/antnet/tdata.dev.jsonl
  - data/circa/circa.dev.jsonl
  - data/sgd/sgd_yesno.dev.jsonl
  - data/sgd/sgd_choice.dev.jsonl
  - runs/data/acceptance.dev.jsonl
card_notes: >-
  `ucinet-4` ends four earlier stages (configs/ in the repository). They saw the same sources but
  the last two, had soft labels for Tdata from a fine-tuned mDeBERTa-v3-base-mnli-xnli (MIT), and
  started from sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 (Apache-2.0), whose
  English word pieces were chosen with the word list of google-bert/bert-base-uncased (Apache-2.0).
  The repository's docs/accuracy.md has the figures on the test splits.
