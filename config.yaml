# Every key is described in docs/config.md.

models: laptop  # or paper: the published models, which want a GPU
precision: auto  # bfloat16 where the hardware has it, or else float32

dataset:
  path: null  # a file, a folder or a hub id; null is the built-in fictional news
  size: null  # clusters to draw; null takes them all
  seed: 42

depth: 2  # rounds of audit and revision

# An entry is a name, module:object, or a name with settings: {name: truncated, max_tokens: 256}
auditors: [truncated, entity]
metrics: [summac-zs, alignscore, bartscore, bartscore-reverse]

fuzz:
  seeds: 10
  tasks: 4  # for each seed and domain
  cases_per_task: 6

# For `snakemake --profile slurm`. Null leaves the choice to Slurm.
slurm:
  account: null
  partition: null
  gpu_partition: null
  gpu_model: null
