// An input is an indexer and the embedder that reads it. These functions build and combine them.
local bundle(parts, embedder) = {
  indexer: {
    type: 'hierparse.plugin.BundleIndexer',
    parts: { [name]: parts[name].indexer for name in std.objectFields(parts) },
  },
  embedder: embedder { parts: { [name]: parts[name].embedder for name in std.objectFields(parts) } },
};
local spelled(embedder) = { indexer: { type: 'hierparse.plugin.SpellingIndexer' }, embedder: embedder };
local characters(embedder) = { indexer: { type: 'hierparse.plugin.CharacterIndexer' }, embedder: embedder };

{
  words(dim, lowercase=true, options={}):: {
    indexer: { type: 'single_id', lowercase_tokens: lowercase },
    embedder: { type: 'hierparse_embedding', embedding_dim: dim } + options,
  },
  tags(column, dim, options={}):: {
    indexer: { type: 'hierparse.plugin.TagIndexer', column: column },
    embedder: { type: 'hierparse_embedding', embedding_dim: dim, vocab_namespace: 'given_' + column } + options,
  },
  language(dim):: {
    indexer: { type: 'hierparse.plugin.LanguageIndexer' },
    embedder: { type: 'hierparse_embedding', embedding_dim: dim, vocab_namespace: 'languages', initial_range: 0.5 },
  },
  affixes(dim):: {
    indexer: { type: 'hierparse.plugin.AffixIndexer' },
    embedder: { type: 'hierparse_affixes', embedding_dim: dim },
  },
  character_bilstm(options={}):: characters({ type: 'hierparse_character_bilstm' } + options),
  character_attention(options={}):: characters({ type: 'hierparse_character_attention' } + options),
  vectors(path, options={}):: spelled({ type: 'hierparse_vectors', pretrained_file: path } + options),
  fasttext(path, options={}):: spelled({ type: 'hierparse_fasttext', pretrained_file: path } + options),
  elmo(path, options={}):: spelled({ type: 'hierparse_elmo', pretrained_file: path } + options),
  transformer(name, options={}):: {
    local embedder = { type: 'hierparse_transformer', model_name: name, max_length: 512 } + options,
    indexer: { type: 'hierparse.plugin.PieceIndexer', model_name: name, max_length: embedder.max_length },
    embedder: embedder,
  },

  sum(parts, options={}):: bundle(parts, { type: 'hierparse_sum' } + options),
  concatenation(parts, options={}):: bundle(parts, { type: 'hierparse_concatenation' } + options),
  hierarchical_lstm(parts, options={}):: bundle(parts, { type: 'hierparse_hierarchical_lstm' } + options),
}
