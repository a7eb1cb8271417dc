# The paper's auditor against ours, from one draft. Add your own dataset.path.
dataset: {size: 30}
generator:
  model: HuggingFaceTB/SmolLM2-360M-Instruct@a10cc1512eabd3dde888204e902eca88bddb4951
  context_tokens: 1536
  max_new_tokens: 128
sentences: 4

auditors:
  - {name: truncated, model: cross-encoder/nli-deberta-v3-large}
arms:
  - {name: evidence, auditors: [evidence]}

metrics: [rouge]
