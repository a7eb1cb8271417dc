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


rule fetch:
    output:
        PINS,
    log:
        "results/logs/fetch/{model}.log",
    conda:
        plan.light.conda
    container:
        plan.light.image
    threads: 1
    resources:
        **plain_resources(plan.study, mem_mb=1000, minutes=120),
    params:
        json=plan.fetch_params,
    shell:
        "python -m proxygap.steps.fetch --log {log:q} --params {params.json:q}"
        " --out {output:q} 2>&1 | tee {log:q}"


rule dataset:
    input:
        records_marker(),
    output:
        clusters=CLUSTERS,
        sample="results/refine/sample.json",
    log:
        "results/logs/dataset.log",
    conda:
        plan.light.conda
    container:
        plan.light.image
    threads: 1
    resources:
        **plain_resources(plan.study, mem_mb=4000, minutes=10),
    params:
        json=plan.dataset_params,
    shell:
        "python -m proxygap.steps.dataset --log {log:q} --params {params.json:q}"
        " --out {output:q} 2>&1 | tee {log:q}"


rule anchors:
    input:
        models=plan.pins("anchors"),
        clusters=CLUSTERS,
    output:
        ANCHORS,
    log:
        "results/logs/anchors/{shard}.log",
    conda:
        plan.models.conda
    container:
        plan.models.image
    threads: MODEL_THREADS
    resources:
        **model_resources(plan.study, "anchors"),
    params:
        json=plan.model_params("anchors"),
    shell:
        "python -m proxygap.steps.anchors --log {log:q} --params {params.json:q}"
        " --models {input.models:q}"
        " --clusters {input.clusters:q} --out {output:q} 2>&1 | tee {log:q}"


rule draft:
    input:
        models=plan.pins("draft"),
        clusters=CLUSTERS,
        anchors=ANCHORS,
    output:
        expand(SUMMARIES, depth=0, allow_missing=True),
    log:
        "results/logs/draft/{shard}.log",
    conda:
        plan.writer.conda
    container:
        plan.writer.image
    threads: MODEL_THREADS
    resources:
        **model_resources(plan.study, "draft"),
    params:
        json=plan.model_params("draft"),
    shell:
        "PROXYGAP_GPUS={resources.gpu}"
        " python -m proxygap.steps.draft --log {log:q} --params {params.json:q}"
        " --models {input.models:q}"
        " --clusters {input.clusters:q} --anchors {input.anchors:q}"
        " --out {output:q} 2>&1 | tee {log:q}"


# Stage tN audits depth N - 1 for revision N. The final stage only measures the last depth.
for depth, stage in enumerate(STAGES):

    rule:
        name:
            f"audit_{stage}"
        input:
            models=plan.pins("audit"),
            clusters=CLUSTERS,
            anchors=ANCHORS,
            summaries=expand(SUMMARIES, depth=depth, allow_missing=True),
        output:
            expand(AUDITS, stage=stage, allow_missing=True),
        log:
            f"results/logs/audit_{stage}/{{auditor}}/{{shard}}.log",
        conda:
            plan.models.conda
        container:
            plan.models.image
        threads: MODEL_THREADS
        resources:
            **model_resources(plan.study, "audit"),
        params:
            json=plan.model_params("audit"),
        shell:
            "python -m proxygap.steps.audit --log {log:q} --params {params.json:q}"
            " --models {input.models:q}"
            " --clusters {input.clusters:q} --anchors {input.anchors:q}"
            " --summaries {input.summaries:q} --out {output:q} 2>&1 | tee {log:q}"


for depth in DEPTHS[1:]:

    rule:
        name:
            f"revise_t{depth}"
        input:
            models=plan.pins("revise"),
            clusters=CLUSTERS,
            summaries=expand(SUMMARIES, depth=depth - 1, allow_missing=True),
            audits=expand(
                AUDITS, stage=f"t{depth}", auditor=list(plan.study.auditors), allow_missing=True
            ),
        output:
            expand(SUMMARIES, depth=depth, allow_missing=True),
        log:
            f"results/logs/revise_t{depth}/{{shard}}.log",
        conda:
            plan.writer.conda
        container:
            plan.writer.image
        threads: MODEL_THREADS
        resources:
            **model_resources(plan.study, "revise"),
        params:
            json=plan.model_params("revise"),
        shell:
            "PROXYGAP_GPUS={resources.gpu}"
            " python -m proxygap.steps.revise --log {log:q} --params {params.json:q}"
            " --models {input.models:q}"
            " --clusters {input.clusters:q} --summaries {input.summaries:q}"
            " --audits {input.audits:q} --out {output:q} 2>&1 | tee {log:q}"


rule metrics:
    input:
        models=plan.pins("metrics"),
        clusters=CLUSTERS,
        summaries=expand(SUMMARIES, depth=DEPTHS, allow_missing=True),
    output:
        SCORES,
    log:
        "results/logs/metrics/{metric}/{shard}.log",
    conda:
        plan.models.conda
    container:
        plan.models.image
    threads: MODEL_THREADS
    resources:
        **model_resources(plan.study, "metrics"),
    params:
        json=plan.model_params("metrics"),
    shell:
        "python -m proxygap.steps.metrics --log {log:q} --params {params.json:q}"
        " --models {input.models:q}"
        " --clusters {input.clusters:q} --summaries {input.summaries:q}"
        " --out {output:q} 2>&1 | tee {log:q}"


rule detection:
    input:
        **ALL_SHARDS,
    output:
        "results/refine/detection.json",
    log:
        "results/logs/detection.log",
    conda:
        plan.light.conda
    container:
        plan.light.image
    threads: 1
    resources:
        **plain_resources(plan.study, mem_mb=4000, minutes=10),
    params:
        json=plan.plain_params("detection"),
    shell:
        "python -m proxygap.steps.detection --log {log:q} --params {params.json:q}"
        " --clusters {input.clusters:q} --summaries {input.summaries:q}"
        " --audits {input.audits:q} --scores {input.scores:q}"
        " --out {output:q} 2>&1 | tee {log:q}"
