# The papers' studies. A run is the study's config with the study's settings and then its own.
# A setting is any dotted name in the config. To ask a new question, add a study or a run.

cnn:
  config: configs/cnn.cfg
  runs:
    baseline:
      components.ddi_relation.model.filter_sizes: [3, 4, 5]
      components.ddi_relation.model.position_width: 0
    best: {}
    tuned: &tuned-cnn
      paths.word_vectors: vectors/skip-gram-100.bin
      components.ddi_relation.filters: [same_name, special_case, coordination]
      components.ddi_relation.model.word_width: 100
      components.ddi_relation.model.position_width: 10
      components.ddi_relation.model.input_dropout: 0.2
      training.batcher.negative_share: 0.5
      training.optimizer.use_averages: true
      training.max_epochs: 18
      training.eval_frequency: 600

dlstm:
  config: configs/dlstm.cfg
  runs:
    random: {}
    word2vec:
      paths.word_vectors: vectors/skip-gram-100.bin
    tuned: &tuned-dlstm
      paths.word_vectors: vectors/skip-gram-100.bin
      components.ddi_relation.model.units: 100
      components.ddi_relation.model.dropout: 0.3
      components.ddi_relation.model.input_dropout: 0.3
      training.optimizer.learn_rate: 0.004
      training.optimizer.L2: 0.0
      training.max_epochs: 12
      training.eval_frequency: 360

# The tuned CNN on a short schedule, with the filter sizes of the paper's Table 7.
filter-sizes:
  config: configs/cnn.cfg
  settings:
    <<: *tuned-cnn
    training.max_epochs: 3
    training.eval_frequency: 300
  runs:
    "2": {components.ddi_relation.model.filter_sizes: [2]}
    "4": {components.ddi_relation.model.filter_sizes: [4]}
    "6": {components.ddi_relation.model.filter_sizes: [6]}
    "14": {components.ddi_relation.model.filter_sizes: [14]}
    2-3-4: {components.ddi_relation.model.filter_sizes: [2, 3, 4]}
    3-4-5: {components.ddi_relation.model.filter_sizes: [3, 4, 5]}
    2-4-6: {components.ddi_relation.model.filter_sizes: [2, 4, 6]}
    2-3-4-5: {components.ddi_relation.model.filter_sizes: [2, 3, 4, 5]}
    13-14-15: {components.ddi_relation.model.filter_sizes: [13, 14, 15]}

# After the paper's Table 9, with the vectors that the project can train.
embeddings:
  config: configs/cnn.cfg
  settings:
    components.ddi_relation.model.filter_sizes: [3, 4, 5]
    components.ddi_relation.model.word_width: 100
  runs:
    random-0: &no-positions {components.ddi_relation.model.position_width: 0}
    random-5: &narrow {components.ddi_relation.model.position_width: 5}
    random-10: &wide {components.ddi_relation.model.position_width: 10}
    skip-gram-0: {<<: *no-positions, paths.word_vectors: vectors/skip-gram-100.bin}
    skip-gram-5: {<<: *narrow, paths.word_vectors: vectors/skip-gram-100.bin}
    skip-gram-10: {<<: *wide, paths.word_vectors: vectors/skip-gram-100.bin}
    cbow-0: {<<: *no-positions, paths.word_vectors: vectors/cbow-100.bin}
    cbow-5: {<<: *narrow, paths.word_vectors: vectors/cbow-100.bin}
    cbow-10: {<<: *wide, paths.word_vectors: vectors/cbow-100.bin}

# The tuned DLSTM on a short schedule, with the changes of the paper's Table 6. All runs take
# the same number of steps, since the filter and the sampler change the length of an epoch.
ablations:
  config: configs/dlstm.cfg
  settings:
    <<: *tuned-dlstm
    training.max_epochs: 0
    training.max_steps: 450
    training.eval_frequency: 450
  runs:
    whole: {}
    no-dfs: {components.ddi_relation.model.channels: [linear, bfs]}
    no-bfs: {components.ddi_relation.model.channels: [linear, dfs]}
    linear-only: {components.ddi_relation.model.channels: [linear]}
    no-filter: {components.ddi_relation.filters: []}
    no-sampling: {training.batcher.negative_share: 1.0, training.batcher.oversample: []}
    concatenated: {components.ddi_relation.model.directions: concatenate}

pk-ddi:
  config: configs/dlstm.cfg
  settings:
    <<: *tuned-dlstm
    training.batcher.size: 32
    training.batcher.negative_share: 1.0
    training.max_epochs: 20
    training.eval_frequency: 60
  runs:
    three-channels: {}
    one-channel: {components.ddi_relation.model.channels: [linear]}
