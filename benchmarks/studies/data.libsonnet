// The treebanks and texts of the data folder, which DATA names.
local data = std.extVar('DATA');
local splits(folder, ending) = { [part]: '%s/%s/%s.%s' % [data, folder, part, ending] for part in ['train', 'dev', 'test'] };

{
  treebank(name):: splits('treebanks/' + name, 'conllu'),
  with_tokens(name):: self.treebank(name) { text: '%s/raw/%s.txt.xz' % [data, name[:2]], tokenizer: null },
  language(code):: splits('languages/' + code, 'conllu.xz') { text: '%s/raw/languages/%s.txt.xz' % [data, code] },
  elmo(code):: '%s/elmo/%s' % [data, code],
  vectors(code):: '%s/vectors/%s.word2vec.100d.txt.gz' % [data, code],
}
