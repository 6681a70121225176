# The bundled SAGNet. docs/generation.md gives the commands.
design: {variant: bilstm}
train:
  - path: runs/data/mdata.train.jsonl
    epochs: 12
    credit: >-
      Yao et al., "Deep Human Answer Understanding for Natural Reverse QA", written and labelled
      by its participants (github.com/NlpResearch/AntNet-rverseQA). The repository states no licence.
  - {path: data/antnet/tdata.train.jsonl, epochs: 10, credit: As Mdata.}
  - path: runs/data/circa_general.train.jsonl
    epochs: 10
    credit: >-
      Circa, by Louis, Roth and Radlinski (EMNLP 2020), labelled by its annotators
      (github.com/google-research-datasets/circa). Taken as CC BY-SA 4.0.
  - {path: runs/data/written_choice.train.jsonl, epochs: 8, credit: &own "This project's corpus: model-written and model-labelled. Apache-2.0."}
  - {path: runs/data/written_yesno.train.jsonl, epochs: 10, credit: *own}
  - {path: runs/data/clean_choice.train.jsonl, epochs: 3, credit: *own}
  - {path: runs/data/clean_yesno.train.jsonl, epochs: 3, credit: *own}
