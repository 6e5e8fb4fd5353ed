title: "spacy-rst"
description: "Train, pretrain, evaluate and package discourse parsers. docs/training.md explains each workflow."

vars:
  gpu_id: -1
  seed: 0
  # Of raw text or treebank files that are not in UTF-8
  encoding: ""
  # all, base, pretrain
  gum: "assets/gum"
  small_steps: 1416
  base_steps: 1416
  # pretrain: raw text that the teacher labels, or else a MEGA-DT folder
  raw_text: "assets/raw"
  teacher: "en_rst_base"
  mega_dt: ""
  silver_words: 1120000
  pretrain_steps: 3200
  finetune_steps: 354
  # prune: the model, and the feed-forward units and attention heads that each layer keeps
  unpruned: "training/en_rst_small"
  units: 768
  heads: 8
  distil_steps: 7000
  # What `pretrain` trains, and on which gold. A test puts a toy encoder and corpus here.
  config: "configs/small.cfg"
  gold: "corpus/gum"
  # finetune, new-language: a folder of treebank files
  treebank: ""
  lang: "en"
  start_from: "en_rst_small"
  treebank_steps: 500
  # multilingual: a folder of treebanks named LANG.NAME, and perhaps one of UD treebanks
  languages: ""
  ud: ""
  leave_out: "deu.pdtb.pcc,en.oll,en.sts,en.umuc,mul.rstmulti,ru.rrt"
  multilingual_steps: 1200
  # clauses
  clause_steps: 2724
  # fit: a JSONL file of texts with headings, and the model that parses them
  sections: ""
  fit_model: "en_rst_small"
  # fit-senses: a model's folder
  sense_model: "training/en_rst_base"
  # gumdrop
  disrpt: "assets/disrpt"
  corpus: "deu.rst.pcc"
  gumdrop_encoder: ""
  udpipe: ""
  paragraph_text: ""
  vectors: ""

directories: ["assets", "corpus", "training", "metrics", "packages"]

assets:
  - dest: "assets/gum"
    description: "GUM 11.1 (Zeldes 2017)"
    git:
      repo: "https://github.com/amir-zeldes/gum"
      branch: "V11.1.0"
      path: ""
  # A git asset cannot name a commit, and replaces its folder. The steps unpack these two.
  - dest: "assets/onestop.tar.gz"
    description: "The OneStopEnglish corpus (CC BY-SA 4.0), for its advanced-level news texts"
    url: "https://codeload.github.com/nishkalavallabhi/OneStopEnglishCorpus/tar.gz/37f8db3945cd2f3cc0caafe45674147b224349be"
  - dest: "assets/disrpt.tar.gz"
    description: "The corpora of the DISRPT 2019 shared task"
    extra: true
    url: "https://codeload.github.com/disrpt/sharedtask2019/tar.gz/b26e4a0"

workflows:
  all: [convert, train, evaluate, package]
  base: [convert, train-base, evaluate-base]
  pretrain: [convert, silver, train-silver, train-gold, evaluate-pretrained]
  prune: [convert, silver-all, prune-encoder, distil, train-distilled]
  finetune: [convert-treebank, finetune-treebank]
  new-language: [convert-treebank, train-treebank]
  multilingual: [convert, convert-languages, train-multilingual]
  clauses: [convert, convert-ud, train-clauses]
  fit: [convert, fit-chunker, fit-summarizer]

# `spacy evaluate` prints spaCy's own metrics only, so its steps print the JSON too.
# The training steps list no outputs, so they always run: each resumes from its own checkpoint,
# and one that has finished only loads it.
commands:
  - name: convert
    help: "Convert GUM to .spacy files"
    script:
      - "python -m spacy_rst.cli.steps.convert_gum '${vars.gum}' corpus/gum"

  - name: train
    help: "Train the small model on GUM alone"
    script:
      - "python -m spacy_rst.cli.steps.train training/small '${vars.config}' --set training.max_steps=${vars.small_steps} --set system.seed=${vars.seed} --gpu-id ${vars.gpu_id}"
      - "python -m spacy_rst.cli.steps.bundle training/small/model-best training/en_rst_small"

  - name: evaluate
    help: "Score the small model on GUM's test set"
    script:
      - "python -m spacy evaluate training/en_rst_small corpus/gum/test.spacy --output metrics/small.json --gpu-id ${vars.gpu_id}"
      - "python -m json.tool metrics/small.json"

  - name: package
    help: "Build an installable package of the small model"
    script:
      - "python -m spacy package training/en_rst_small packages --name rst_small_own --build wheel --force"

  - name: train-base
    help: "Train the base model on GUM"
    script:
      - "python -m spacy_rst.cli.steps.train training/base configs/small.cfg configs/base.cfg --set training.max_steps=${vars.base_steps} --set system.seed=${vars.seed} --gpu-id ${vars.gpu_id}"
      - "python -m spacy_rst.cli.steps.bundle training/base/model-best training/en_rst_base"

  - name: evaluate-base
    help: "Score the base model on GUM's test set"
    script:
      - "python -m spacy evaluate training/en_rst_base corpus/gum/test.spacy --output metrics/base.json --gpu-id ${vars.gpu_id}"
      - "python -m json.tool metrics/base.json"

  - name: package-base
    help: "Build an installable package of the base model, with its whole encoder"
    script:
      - "python -m spacy package training/base/model-best packages --name rst_base_own --version 0.1.0 --build wheel --force"

  - name: package-bundled
    help: "Build an installable package of each bundled model"
    script:
      - "python -m spacy package spacy_rst/models/en_rst_small packages --build wheel --force"
      - "python -m spacy package spacy_rst/models/en_rst_base packages --build wheel --force"
      - "python -m spacy package spacy_rst/models/xx_rst_base packages --build wheel --force"

  - name: silver
    help: "Build the silver treebank"
    script:
      - "python -m spacy_rst.cli.steps.unpack assets/onestop.tar.gz assets/raw/onestop --below Texts-SeparatedByReadingLevel/Adv-Txt"
      - "python -m spacy_rst.cli.steps.silver corpus/silver --raw-text '${vars.raw_text}' --teacher '${vars.teacher}' --mega-dt '${vars.mega_dt}' --gold '${vars.gold}' --max-words ${vars.silver_words} --encoding '${vars.encoding}' --gpu-id ${vars.gpu_id}"

  - name: train-silver
    help: "Pretrain on the silver treebank"
    script:
      - "python -m spacy_rst.cli.steps.train training/silver '${vars.config}' configs/pretrain.cfg --gold '${vars.gold}' --set training.max_steps=${vars.pretrain_steps} --gpu-id ${vars.gpu_id}"

  - name: train-gold
    help: "Fine-tune the pretrained model on gold"
    script:
      - "python -m spacy_rst.cli.steps.train training/gold-${vars.seed} '${vars.config}' configs/finetune.cfg --start-from training/silver/model-best --gold '${vars.gold}' --set training.max_steps=${vars.finetune_steps} --set system.seed=${vars.seed} --gpu-id ${vars.gpu_id}"
      - "python -m spacy_rst.cli.steps.bundle training/gold-${vars.seed}/model-best training/en_rst_small"

  - name: evaluate-pretrained
    help: "Score the fine-tuned model on the gold dev set"
    script:
      - "python -m spacy_rst.cli.steps.score training/en_rst_small '${vars.gold}/dev.spacy' --output metrics/pretrained-${vars.seed}.json --gpu-id ${vars.gpu_id}"

  - name: average
    help: "Average the fine-tunings with seeds 0, 1 and 2"
    script:
      - "python -m spacy_rst.cli.steps.bundle training/gold-0/model-best training/en_rst_small --average-with training/gold-1/model-best --average-with training/gold-2/model-best"
      - "python -m spacy_rst.cli.steps.calibrate training/en_rst_small '${vars.gold}/dev.spacy'"

  - name: silver-all
    help: "Build a silver treebank from all the raw text"
    script:
      - "python -m spacy_rst.cli.steps.silver corpus/silver-all --raw-text '${vars.raw_text}' --teacher '${vars.teacher}' --gold '${vars.gold}' --encoding '${vars.encoding}' --gpu-id ${vars.gpu_id}"

  - name: prune-encoder
    help: "Make a trained model's encoder thinner"
    script:
      - "python -m spacy_rst.cli.steps.prune '${vars.unpruned}' '${vars.gold}/train.spacy' training/pruned --units ${vars.units} --heads ${vars.heads}"

  - name: distil
    help: "Train the pruned model on that silver treebank"
    script:
      - "python -m spacy_rst.cli.steps.train training/distilled '${vars.config}' configs/pretrain.cfg --start-from training/pruned --gold '${vars.gold}' --set paths.silver=corpus/silver-all --set training.max_steps=${vars.distil_steps} --set training.patience=0 --gpu-id ${vars.gpu_id}"

  - name: train-distilled
    help: "Fine-tune it on gold with three seeds, and average them"
    script:
      - "python -m spacy_rst.cli.steps.train training/thin-0 '${vars.config}' configs/finetune.cfg --start-from training/distilled/model-best --gold '${vars.gold}' --set training.max_steps=${vars.finetune_steps} --set system.seed=0 --gpu-id ${vars.gpu_id}"
      - "python -m spacy_rst.cli.steps.train training/thin-1 '${vars.config}' configs/finetune.cfg --start-from training/distilled/model-best --gold '${vars.gold}' --set training.max_steps=${vars.finetune_steps} --set system.seed=1 --gpu-id ${vars.gpu_id}"
      - "python -m spacy_rst.cli.steps.train training/thin-2 '${vars.config}' configs/finetune.cfg --start-from training/distilled/model-best --gold '${vars.gold}' --set training.max_steps=${vars.finetune_steps} --set system.seed=2 --gpu-id ${vars.gpu_id}"
      - "python -m spacy_rst.cli.steps.bundle training/thin-0/model-best training/en_rst_thin --average-with training/thin-1/model-best --average-with training/thin-2/model-best"
      - "python -m spacy_rst.cli.steps.calibrate training/en_rst_thin '${vars.gold}/dev.spacy'"

  - name: convert-treebank
    help: "Convert a folder of treebank files to .spacy files"
    script:
      - "python -m spacy_rst.cli.steps.convert_treebank '${vars.treebank}' corpus/treebank --lang ${vars.lang} --encoding '${vars.encoding}'"

  - name: finetune-treebank
    help: "Fine-tune a trained model on that treebank, with its own relations"
    script:
      - "python -m spacy_rst.cli.steps.train training/finetuned spacy_rst/configs/treebank.cfg --start-from '${vars.start_from}' --gold corpus/treebank --set training.max_steps=${vars.treebank_steps} --set system.seed=${vars.seed} --gpu-id ${vars.gpu_id}"

  - name: train-treebank
    help: "Train on that treebank from a multilingual encoder"
    script:
      - "python -m spacy_rst.cli.steps.train training/${vars.lang} configs/small.cfg configs/multilingual.cfg --gold corpus/treebank --set nlp.lang=${vars.lang} --set training.max_steps=${vars.treebank_steps} --set system.seed=${vars.seed} --gpu-id ${vars.gpu_id}"

  - name: convert-languages
    help: "Join GUM and a folder of treebanks in one corpus"
    script:
      - "python -m spacy_rst.cli.steps.convert_languages '${vars.languages}' corpus/languages --gum corpus/gum --leave-out '${vars.leave_out}'"

  - name: train-multilingual
    help: "Train the multilingual model on them"
    script:
      - "python -m spacy_rst.cli.steps.train training/multilingual configs/small.cfg configs/base.cfg configs/xx_base.cfg --gold corpus/languages --set training.max_steps=${vars.multilingual_steps} --set system.seed=${vars.seed} --gpu-id ${vars.gpu_id}"
      - "python -m spacy_rst.cli.steps.bundle training/multilingual/model-best training/xx_rst_base"
      - "python -m spacy_rst.cli.steps.calibrate training/xx_rst_base corpus/languages/dev"

  - name: convert-ud
    help: "Join GUM, the treebanks, and the sentences and clauses of UD treebanks in one corpus"
    script:
      - "python -m spacy_rst.cli.steps.convert_ud '${vars.ud}' corpus/ud --most-words 9000 --whole ja,ko,ta,th,tr,ur"
      - "python -m spacy_rst.cli.steps.convert_languages '${vars.languages}' corpus/clauses --gum corpus/gum --clauses corpus/ud --no-balance --leave-out '${vars.leave_out}'"

  - name: train-clauses
    help: "Train the multilingual model further on that corpus"
    script:
      - "python -m spacy_rst.cli.steps.train training/clauses configs/small.cfg configs/xx_clauses.cfg --start-from training/xx_rst_base --gold corpus/clauses --set training.max_steps=${vars.clause_steps} --set system.seed=${vars.seed} --gpu-id ${vars.gpu_id}"
      - "python -m spacy_rst.cli.steps.bundle training/clauses/model-best training/xx_rst_clauses"
      - "python -m spacy_rst.cli.steps.calibrate training/xx_rst_clauses corpus/clauses/dev"

  - name: fit-senses
    help: "Fit the senses of a model's connectives on its frozen vectors, in place"
    script:
      - "python -m spacy_rst.cli.steps.fit_senses '${vars.sense_model}' '${vars.gold}/train.spacy'"

  - name: fit-chunker
    help: "Fit the weights by which the chunker finds sections"
    script:
      - "python -m spacy_rst.cli.steps.fit_chunker '${vars.sections}' training/chunker.json '${vars.fit_model}'"

  - name: fit-summarizer
    help: "Fit the weights by which the summariser chooses sentences"
    script:
      - "python -m spacy_rst.cli.steps.fit_summarizer '${vars.gum}' corpus/gum/train.spacy training/summarizer.json '${vars.fit_model}'"

  - name: gumdrop
    help: "Train GumDrop's stacks on a DISRPT corpus, and predict its test set"
    script:
      - "python -m spacy_rst.cli.steps.unpack assets/disrpt.tar.gz assets/disrpt"
      - "python -m spacy_rst.cli.steps.gumdrop '${vars.disrpt}' '${vars.corpus}' 'training/gumdrop/${vars.corpus}' --encoder '${vars.gumdrop_encoder}' --udpipe '${vars.udpipe}' --raw-text '${vars.paragraph_text}' --vectors '${vars.vectors}'"
