// without_elmo.jsonnet with one more input.
(import 'without_elmo.jsonnet') { parts+:: { elmo: (import '../training_config/elmo.jsonnet').parts.elmo } }
