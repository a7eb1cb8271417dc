# The AnchorSum study as published: snakemake --profile slurm --configfile examples/paper.yaml
models: paper  # Llama 3.1 8B, spaCy's RoBERTa pipeline, DeBERTa-v3-large and the official metrics

dataset:
  path: Awesome075/multi_news_parquet
  split: test
  size: 500  # of 5,622; null takes them all
  seed: 42

anchors:
  count: 15

generator:
  name: transformers  # or vllm
  max_new_tokens: 1024
  repetition_penalty: 1.1

depth: 2
auditors: [{name: truncated, max_tokens: 512}, entity]
metrics: [summac-zs, alignscore, bartscore, bartscore-reverse]

shard_size: 250
