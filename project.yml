title: "spacy-ddi"
description: >-
  Trains a pipeline that finds drug-drug interactions on the DDI corpus of 2013, scores it and
  packages it as a wheel. See docs/training.md.

vars:
  # The relation model to train: the name of a config in configs/.
  model: "default"
  # A folder that holds copies of the assets. With the default, a missing one is downloaded.
  assets: "assets"
  # 1 runs the whole workflow in minutes, for a model of no use.
  quick: 0
  gpu_id: -1
  version: "0.1.0"

directories: ["assets", "corpus", "metrics", "packages", "training"]

assets:
  - dest: "assets/DDICorpus-2013.zip"
    url: "https://raw.githubusercontent.com/isegura/DDICorpus/819b0fa538ed83ab2a8b4f5417bba3c03249b7f3/DDICorpus-2013.zip"
    checksum: "bff87b74e2bef1c9869cffecf2378ac6"
    description: "The DDI corpus (Herrero-Zazo et al., 2013), CC BY-NC 4.0"

workflows:
  all: [fetch, convert, train-drugs, train, evaluate, package]

commands:
  - name: fetch
    help: "Get the corpus and verify its digest"
    script:
      - "python -m spacy_ddi.project fetch assets/DDICorpus-2013.zip --copies '${vars.assets}'"
    no_skip: true

  - name: convert
    help: "Convert the corpus to DocBin files"
    script:
      - "python -m spacy_ddi convert assets/DDICorpus-2013.zip corpus"
    deps: ["assets/DDICorpus-2013.zip"]
    outputs: ["corpus/train.spacy", "corpus/dev.spacy", "corpus/test.spacy", "corpus/test-drugs.spacy"]

  - name: train-drugs
    help: "Train the drug recogniser"
    script:
      - "python -m spacy_ddi.project train configs/drugs.cfg corpus training/drugs --quick ${vars.quick} --gpu-id ${vars.gpu_id}"
    deps: ["configs/drugs.cfg", "corpus/train.spacy", "corpus/dev.spacy"]
    outputs: ["training/drugs/model"]

  - name: train
    help: "Train the relation model, and calibrate it on the dev set"
    script:
      - "python -m spacy_ddi.project train configs/${vars.model}.cfg corpus training/${vars.model} --drugs training/drugs/model --quick ${vars.quick} --gpu-id ${vars.gpu_id}"
    deps: ["configs/${vars.model}.cfg", "corpus/train.spacy", "corpus/dev.spacy", "training/drugs/model"]
    outputs: ["training/${vars.model}/model"]

  - name: evaluate
    help: "Score the pipeline on both test sets"
    script:
      - "python -m spacy_ddi evaluate corpus/test.spacy corpus/test-drugs.spacy --model training/${vars.model}/model -o metrics/${vars.model}.json"
    deps: ["training/${vars.model}/model", "corpus/test.spacy", "corpus/test-drugs.spacy"]
    outputs: ["metrics/${vars.model}.json"]

  - name: package
    help: "Build a wheel of the pipeline, which loads as en_ddi_MODEL"
    script:
      - "python -m spacy package training/${vars.model}/model packages --name ddi_${vars.model} --version ${vars.version} --build wheel --force"
    deps: ["training/${vars.model}/model"]
    outputs: ["packages/en_ddi_${vars.model}-${vars.version}"]

  - name: bundle
    help: "For maintainers: make the default pipeline the package's bundled one"
    script:
      - "python -m spacy_ddi.project bundle training/default/model spacy_ddi/weights"
    deps: ["training/default/model"]
    outputs: ["spacy_ddi/weights"]
