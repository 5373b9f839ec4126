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

directories: ["assets", "corpus", "metrics", "packages", "training", "vectors"]

assets:
  - dest: "assets/DDICorpus-2013.zip"
    url: "https://raw.githubusercontent.com/isegura/DDICorpus/819b0fa538ed83ab2a8b4f5417bba3c03249b7f3/DDICorpus-2013.zip"
    checksum: "bff87b74e2bef1c9869cffecf2378ac6"
    description: "The DDI corpus (Herrero-Zazo et al., 2013), CC BY-NC 4.0"
  # These are pinned by commit. GitHub does not keep the digest of such an archive stable.
  - dest: "assets/pk-ddi.zip"
    url: "https://github.com/dbmi-pitt/pk-ddi-role-identifier/archive/f564e62eb9d6191198bf12912774733b1889cba5.zip"
    description: "The PK DDI corpus (Boyce et al., 2012), Apache-2.0"
    extra: true
  - dest: "assets/label-sections.zip"
    url: "https://github.com/Devarshp0511/medguard-rag/archive/dfa11b771e4af8e318ad40c1a9d17d9f96505961.zip"
    description: "Sections of 816 drug labels from openFDA, CC0"
    extra: true
  - dest: "assets/pubmed-text.zip"
    url: "https://github.com/allenai/drug-combo-extraction/archive/219717e8c2f7139584c605e211acbd86b26c93dd.zip"
    description: "Abstracts on drug combinations; their publishers' copyright may apply"
    extra: true

workflows:
  all: [fetch, convert, train-drugs, train, evaluate, package]
  weights: [fetch, convert, train-drugs, train, text, retrain-drugs, bundle]
  # The papers' studies; see docs/papers.md. Each goes on from its last finished run.
  papers: [fetch, convert, text, vectors, cnn-runs, dlstm-runs]
  filter-sizes: [fetch, convert, filter-sizes-runs]
  embeddings: [fetch, convert, text, vectors, cbow-vectors, embeddings-runs]
  ablations: [fetch, convert, text, vectors, ablations-runs]
  pk-ddi: [fetch, convert, text, vectors, convert-pk-ddi, pk-ddi-runs]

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

  - name: text
    help: "Gather unlabelled labels and abstracts, without the dev and test sentences"
    script:
      - "python -m spacy_ddi.project fetch assets/label-sections.zip assets/pubmed-text.zip --copies '${vars.assets}'"
      - "python -m spacy_ddi.project gather-text --labels assets/label-sections.zip --abstracts assets/pubmed-text.zip --train corpus/train.spacy --held-out corpus/dev.spacy corpus/test.spacy corpus/test-drugs.spacy -o corpus/unlabelled.txt"
    deps: ["corpus/train.spacy"]
    outputs: ["corpus/unlabelled.txt"]

  - name: retrain-drugs
    help: "Train the recogniser again, with model-labelled sentences of real text added"
    script:
      - "python -m spacy_ddi.project self-label corpus/unlabelled.txt corpus corpus/with-text --drugs training/drugs/model"
      - "python -m spacy_ddi.project train configs/drugs.cfg corpus/with-text training/drugs-with-text --steps 5000 --quick ${vars.quick} --gpu-id ${vars.gpu_id}"
    deps: ["corpus/unlabelled.txt", "training/drugs/model"]
    outputs: ["training/drugs-with-text/model"]

  - name: bundle
    help: "For maintainers: make the package's bundled pipeline"
    script:
      - "python -m spacy_ddi.project bundle training/default/model spacy_ddi/weights --drugs training/drugs-with-text/model"
    deps: ["training/default/model", "training/drugs-with-text/model"]
    outputs: ["spacy_ddi/weights"]

  - name: vectors
    help: "Train skip-gram vectors on the unlabelled text"
    script:
      - "python -m spacy_ddi vectors corpus/unlabelled.txt -o vectors/skip-gram-100.bin"
    deps: ["corpus/unlabelled.txt"]
    outputs: ["vectors/skip-gram-100.bin"]

  - name: cbow-vectors
    help: "Train CBOW vectors on the same text"
    script:
      - "python -m spacy_ddi vectors corpus/unlabelled.txt --method cbow -o vectors/cbow-100.bin"
    deps: ["corpus/unlabelled.txt"]
    outputs: ["vectors/cbow-100.bin"]

  - name: convert-pk-ddi
    help: "Get the PK DDI corpus and convert it"
    script:
      - "python -m spacy_ddi.project fetch assets/pk-ddi.zip --copies '${vars.assets}'"
      - "python -m spacy_ddi convert assets/pk-ddi.zip corpus/pk-ddi"
    outputs: ["corpus/pk-ddi"]

  - name: cnn-runs
    help: "Train the CNN's baseline, best and tuned settings"
    script:
      - "python -m spacy_ddi.project study cnn corpus studies --quick ${vars.quick} --gpu-id ${vars.gpu_id}"
      - "python -m spacy_ddi report studies/cnn --gold corpus -o studies/cnn.html"
    no_skip: true

  - name: dlstm-runs
    help: "Train the DLSTM with random and with word2vec vectors"
    script:
      - "python -m spacy_ddi.project study dlstm corpus studies --quick ${vars.quick} --gpu-id ${vars.gpu_id}"
      - "python -m spacy_ddi report studies/dlstm --gold corpus -o studies/dlstm.html"
    no_skip: true

  - name: filter-sizes-runs
    help: "Train the CNN with nine settings of filter sizes"
    script:
      - "python -m spacy_ddi.project study filter-sizes corpus studies --quick ${vars.quick} --gpu-id ${vars.gpu_id}"
      - "python -m spacy_ddi report studies/filter-sizes --gold corpus -o studies/filter-sizes.html"
    no_skip: true

  - name: embeddings-runs
    help: "Train the CNN for each word embedding and position width"
    script:
      - "python -m spacy_ddi.project study embeddings corpus studies --quick ${vars.quick} --gpu-id ${vars.gpu_id}"
      - "python -m spacy_ddi report studies/embeddings --gold corpus -o studies/embeddings.html"
    no_skip: true

  - name: ablations-runs
    help: "Train the DLSTM whole and with each of six changes"
    script:
      - "python -m spacy_ddi.project study ablations corpus studies --quick ${vars.quick} --gpu-id ${vars.gpu_id}"
      - "python -m spacy_ddi report studies/ablations --gold corpus -o studies/ablations.html"
    no_skip: true

  - name: pk-ddi-runs
    help: "Train the DLSTM with three channels and with one"
    script:
      - "python -m spacy_ddi.project study pk-ddi corpus/pk-ddi studies --quick ${vars.quick} --gpu-id ${vars.gpu_id}"
      - "python -m spacy_ddi report studies/pk-ddi --gold corpus/pk-ddi -o studies/pk-ddi.html"
    no_skip: true
