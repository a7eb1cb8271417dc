# The paper's auditor against ours, from one draft. Add your own dataset.path.
dataset: {size: 30}
generator:
  model: HuggingFaceTB/SmolLM2-360M-Instruct@a10cc1512eabd3dde888204e902eca88bddb4951
  precision: bfloat16
  context_tokens: 1536
  max_new_tokens: 128
sentences: 4

auditors:
  - {name: truncated, model: cross-encoder/nli-deberta-v3-large, precision: bfloat16}
arms:
  - name: evidence
    auditors:
      - name: evidence
        model: MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli
        precision: bfloat16

referee: {precision: bfloat16}
metrics: [rouge]
