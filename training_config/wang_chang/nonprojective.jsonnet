// hierarchical.jsonnet with MST in training and parsing. Needs TRAIN_PATH and DEV_PATH.
(import 'hierarchical.jsonnet') { model+: { decoder: 'mst' } }
