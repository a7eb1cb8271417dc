SYSTEMS = ["", *ARMS, *BASELINES]


rule baseline:
    input:
        models=plan.pins("baseline"),
        clusters=CLUSTERS,
    output:
        "results/refine/baselines/{baseline}/summaries/t0/{shard}.jsonl",
    log:
        "results/logs/baseline/{baseline}/{shard}.log",
    conda:
        plan.models.conda
    container:
        plan.models.image
    threads: MODEL_THREADS
    resources:
        **model_resources(plan.study, "baseline"),
    params:
        json=plan.model_params("baseline"),
    shell:
        "python -m proxygap.steps.baseline --log {log:q} --params {params.json:q}"
        " --models {input.models:q}"
        " --clusters {input.clusters:q}"
        " --out {output:q} 2>&1 | tee {log:q}"


rule metrics:
    input:
        models=plan.pins("metrics"),
        clusters=CLUSTERS,
        summaries=versions,
        earlier=after_the_main_loop(SCORES),
    output:
        SCORES,
    log:
        "results/logs/metrics/{system}{metric}/{shard}.log",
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


rule review:
    input:
        models=plan.pins("review"),
        clusters=CLUSTERS,
        summaries=versions,
        earlier=after_the_main_loop(REVIEWS),
    output:
        REVIEWS,
    log:
        "results/logs/review/{system}{shard}.log",
    conda:
        plan.models.conda
    container:
        plan.models.image
    threads: MODEL_THREADS
    resources:
        **model_resources(plan.study, "review"),
    params:
        json=plan.model_params("review"),
    shell:
        "python -m proxygap.steps.review --log {log:q} --params {params.json:q}"
        " --models {input.models:q}"
        " --clusters {input.clusters:q} --summaries {input.summaries:q}"
        " --out {output:q} 2>&1 | tee {log:q}"


rule ratings:
    input:
        models=plan.pins("ratings"),
        clusters=CLUSTERS,
        summaries=versions,
    output:
        RATINGS,
    log:
        "results/logs/ratings/{system}{judge}/{shard}.log",
    conda:
        plan.models.conda
    container:
        plan.models.image
    threads: MODEL_THREADS
    resources:
        **model_resources(plan.study, "ratings"),
    params:
        json=plan.model_params("ratings"),
    shell:
        "python -m proxygap.steps.ratings --log {log:q} --params {params.json:q}"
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
        " --reviews {input.reviews:q} --ratings {input.ratings:q}"
        " --out {output:q} 2>&1 | tee {log:q}"


use rule detection as arm_detection with:
    input:
        unpack(lambda job: loop_records(f"arms/{job.arm}/")),
    output:
        "results/refine/arms/{arm}/detection.json",
    log:
        "results/logs/arm_detection/{arm}.log",


rule comparison:
    input:
        clusters=CLUSTERS,
        summaries=lambda _: list(
            dict.fromkeys(path for one in SYSTEMS for path in summaries(one, DEPTHS, plan.shards))
        ),
        scores=lambda _: scores(SYSTEMS),
    output:
        "results/refine/comparison.json",
    log:
        "results/logs/comparison.log",
    conda:
        plan.light.conda
    container:
        plan.light.image
    threads: 1
    resources:
        **plain_resources(plan.study, mem_mb=4000, minutes=10),
    params:
        json=plan.plain_params("comparison"),
    shell:
        "python -m proxygap.steps.comparison --log {log:q} --params {params.json:q}"
        " --clusters {input.clusters:q} --summaries {input.summaries:q}"
        " --scores {input.scores:q}"
        " --out {output:q} 2>&1 | tee {log:q}"
