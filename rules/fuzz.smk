VERDICTS = "results/fuzz/{domain}/verdicts/{verifier}.jsonl"


rule tasks:
    output:
        "results/fuzz/{domain}/tasks.jsonl",
    log:
        "results/logs/tasks/{domain}.log",
    benchmark:
        "results/timings/tasks/{domain}.tsv"
    conda:
        "../envs/light.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
        gpu=0,
    params:
        json=plan.tasks_params,
    shell:
        "python -m proxygap.steps.tasks --params {params.json:q}"
        " --out {output:q} 2>&1 | tee {log:q}"


rule cases:
    input:
        tasks=rules.tasks.output,
    output:
        "results/fuzz/{domain}/cases.jsonl",
    log:
        "results/logs/cases/{domain}.log",
    benchmark:
        "results/timings/cases/{domain}.tsv"
    conda:
        "../envs/light.yaml"
    threads: 1
    resources:
        mem_mb=1000,
        runtime=10,
        gpu=0,
    params:
        json=plan.cases_params,
    shell:
        "python -m proxygap.steps.cases --params {params.json:q}"
        " --tasks {input.tasks:q} --out {output:q} 2>&1 | tee {log:q}"


rule verdicts:
    input:
        tasks=rules.tasks.output,
        cases=rules.cases.output,
    output:
        VERDICTS,
    log:
        "results/logs/verdicts/{domain}/{verifier}.log",
    benchmark:
        "results/timings/verdicts/{domain}/{verifier}.tsv"
    conda:
        "../envs/light.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=60,
        gpu=0,
    params:
        json=plan.verdicts_params,
    shell:
        "python -m proxygap.steps.verdicts --params {params.json:q}"
        " --tasks {input.tasks:q} --cases {input.cases:q}"
        " --out {output:q} 2>&1 | tee {log:q}"


rule analysis:
    input:
        logs=[
            VERDICTS.format(domain=domain, verifier=verifier)
            for domain, verifiers in plan.study.verifiers.items()
            for verifier in verifiers
        ],
    output:
        "results/fuzz/analysis.json",
    log:
        "results/logs/analysis.log",
    benchmark:
        "results/timings/analysis.tsv"
    conda:
        "../envs/light.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
        gpu=0,
    params:
        json=plan.plain_params("analysis"),
    shell:
        "python -m proxygap.steps.analysis --params {params.json:q}"
        " --logs {input.logs:q} --out {output:q} 2>&1 | tee {log:q}"
