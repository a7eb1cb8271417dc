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
        summaries("", [0], ["{shard}"]),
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
    system = "{system}" if depth else ""

    rule:
        name:
            f"audit_{stage}"
        input:
            models=plan.pins("audit"),
            clusters=CLUSTERS,
            anchors=ANCHORS,
            summaries=summaries(system, [depth], ["{shard}"]),
        output:
            AUDITS.format(system=system, stage=stage, auditor="{auditor}", shard="{shard}"),
        log:
            f"results/logs/audit_{stage}/{system}{{auditor}}/{{shard}}.log",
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
            summaries=summaries("{system}", [depth - 1], ["{shard}"]),
            audits=lambda job, stage=f"t{depth}": audits(job.system, [stage], [job.shard]),
        output:
            summaries("{system}", [depth], ["{shard}"]),
        log:
            f"results/logs/revise_t{depth}/{{system}}{{shard}}.log",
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
