# The rest of the published study. Lay it over paper.yaml:
#   snakemake --profile slurm --configfile examples/paper.yaml examples/paper-arms.yaml
arms:
  - {name: no-nli, auditors: [entity]}
  - {name: no-entity, auditors: [truncated]}

baselines:
  - {name: seq2seq, model: facebook/bart-large-cnn}
  - {name: seq2seq, model: google/pegasus-multi_news}
  - {name: seq2seq, model: allenai/PRIMERA-multinews, separator: <doc-sep>}

# summac-conv needs its head in the working folder; see docs/metrics.md.
metrics: [summac-conv, alignscore, bartscore, bartscore-reverse, rouge, bertscore]
