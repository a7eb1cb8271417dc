MODEL_THREADS = 8
DEPTHS = range(plan.config.depth + 1)
STAGES = [*(f"t{depth}" for depth in DEPTHS[1:]), "final"]

CLUSTERS = "results/refine/clusters.jsonl"
ANCHORS = "results/refine/anchors/{shard}.jsonl"
SUMMARIES = "results/refine/summaries/t{depth}/{shard}.jsonl"
AUDITS = "results/refine/audits/{stage}/{auditor}/{shard}.jsonl"
SCORES = "results/refine/metrics/{metric}/{shard}.jsonl"

# Functions, so that the data is read only when a target needs it.
ALL_SHARDS = dict(
    clusters=CLUSTERS,
    summaries=lambda _: expand(SUMMARIES, depth=DEPTHS, shard=plan.shards),
    audits=lambda _: expand(
        AUDITS, stage=STAGES, auditor=list(plan.study.auditors), shard=plan.shards
    ),
    scores=lambda _: expand(SCORES, metric=list(plan.study.metrics), shard=plan.shards),
)


rule dataset:
    output:
        clusters=CLUSTERS,
        sample="results/refine/sample.json",
    log:
        "results/logs/dataset.log",
    benchmark:
        "results/timings/dataset.tsv"
    conda:
        "../envs/light.yaml"
    threads: 1
    resources:
        mem_mb=4000,
        runtime=10,
        gpu=0,
    params:
        json=plan.dataset_params,
    shell:
        "python -m proxygap.steps.dataset --params {params.json:q}"
        " --out {output:q} 2>&1 | tee {log:q}"


rule anchors:
    input:
        clusters=CLUSTERS,
    output:
        ANCHORS,
    log:
        "results/logs/anchors/{shard}.log",
    benchmark:
        "results/timings/anchors/{shard}.tsv"
    conda:
        "../envs/models.yaml"
    threads: MODEL_THREADS
    resources:
        mem_mb=plan.memory("anchors"),
        runtime=plan.minutes("anchors"),
        gpu=plan.study.gpus,
    params:
        json=plan.model_params("anchors"),
    shell:
        "python -m proxygap.steps.anchors --params {params.json:q}"
        " --clusters {input.clusters:q} --out {output:q} 2>&1 | tee {log:q}"


rule draft:
    input:
        clusters=CLUSTERS,
        anchors=ANCHORS,
    output:
        expand(SUMMARIES, depth=0, allow_missing=True),
    log:
        "results/logs/draft/{shard}.log",
    benchmark:
        "results/timings/draft/{shard}.tsv"
    conda:
        "../envs/models.yaml"
    threads: MODEL_THREADS
    resources:
        mem_mb=plan.memory("draft"),
        runtime=plan.minutes("draft"),
        gpu=plan.study.gpus,
    params:
        json=plan.model_params("draft"),
    shell:
        "python -m proxygap.steps.draft --params {params.json:q}"
        " --clusters {input.clusters:q} --anchors {input.anchors:q}"
        " --out {output:q} 2>&1 | tee {log:q}"


# Stage tN audits depth N - 1 for revision N. The final stage only measures the last depth.
for depth, stage in enumerate(STAGES):

    rule:
        name:
            f"audit_{stage}"
        input:
            clusters=CLUSTERS,
            anchors=ANCHORS,
            summaries=expand(SUMMARIES, depth=depth, allow_missing=True),
        output:
            expand(AUDITS, stage=stage, allow_missing=True),
        log:
            f"results/logs/audit_{stage}/{{auditor}}/{{shard}}.log",
        benchmark:
            f"results/timings/audit_{stage}/{{auditor}}/{{shard}}.tsv"
        conda:
            "../envs/models.yaml"
        threads: MODEL_THREADS
        resources:
            mem_mb=plan.memory("audit"),
            runtime=plan.minutes("audit"),
            gpu=plan.study.gpus,
        params:
            json=plan.model_params("audit"),
        shell:
            "python -m proxygap.steps.audit --params {params.json:q}"
            " --clusters {input.clusters:q} --anchors {input.anchors:q}"
            " --summaries {input.summaries:q} --out {output:q} 2>&1 | tee {log:q}"


for depth in DEPTHS[1:]:

    rule:
        name:
            f"revise_t{depth}"
        input:
            clusters=CLUSTERS,
            summaries=expand(SUMMARIES, depth=depth - 1, allow_missing=True),
            audits=expand(
                AUDITS, stage=f"t{depth}", auditor=list(plan.study.auditors), allow_missing=True
            ),
        output:
            expand(SUMMARIES, depth=depth, allow_missing=True),
        log:
            f"results/logs/revise_t{depth}/{{shard}}.log",
        benchmark:
            f"results/timings/revise_t{depth}/{{shard}}.tsv"
        conda:
            "../envs/models.yaml"
        threads: MODEL_THREADS
        resources:
            mem_mb=plan.memory("revise"),
            runtime=plan.minutes("revise"),
            gpu=plan.study.gpus,
        params:
            json=plan.model_params("revise"),
        shell:
            "python -m proxygap.steps.revise --params {params.json:q}"
            " --clusters {input.clusters:q} --summaries {input.summaries:q}"
            " --audits {input.audits:q} --out {output:q} 2>&1 | tee {log:q}"


rule metrics:
    input:
        clusters=CLUSTERS,
        summaries=expand(SUMMARIES, depth=DEPTHS, allow_missing=True),
    output:
        SCORES,
    log:
        "results/logs/metrics/{metric}/{shard}.log",
    benchmark:
        "results/timings/metrics/{metric}/{shard}.tsv"
    conda:
        "../envs/models.yaml"
    threads: MODEL_THREADS
    resources:
        mem_mb=plan.memory("metrics"),
        runtime=plan.minutes("metrics"),
        gpu=plan.study.gpus,
    params:
        json=plan.model_params("metrics"),
    shell:
        "python -m proxygap.steps.metrics --params {params.json:q}"
        " --clusters {input.clusters:q} --summaries {input.summaries:q}"
        " --out {output:q} 2>&1 | tee {log:q}"


rule detection:
    input:
        **ALL_SHARDS,
    output:
        "results/refine/detection.json",
    log:
        "results/logs/detection.log",
    benchmark:
        "results/timings/detection.tsv"
    conda:
        "../envs/light.yaml"
    threads: 1
    resources:
        mem_mb=4000,
        runtime=10,
        gpu=0,
    params:
        json=plan.plain_params("detection"),
    shell:
        "python -m proxygap.steps.detection --params {params.json:q}"
        " --clusters {input.clusters:q} --summaries {input.summaries:q}"
        " --audits {input.audits:q} --scores {input.scores:q}"
        " --out {output:q} 2>&1 | tee {log:q}"
