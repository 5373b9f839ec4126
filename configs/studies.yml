# The papers' studies. A run is the study's config with the study's settings and then its own;
# a setting is any dotted name in the config. To ask a new question, add a study or a run.

cnn:
  config: configs/cnn.cfg
  runs:
    best: {}
    baseline:
      components.ddi_relation.model.filter_sizes: [3, 4, 5]
      components.ddi_relation.model.position_width: 0

dlstm:
  config: configs/dlstm.cfg
  runs:
    random: {}
    word2vec:
      paths.word_vectors: vectors/skip-gram-100.bin
