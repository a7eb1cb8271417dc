"""A methods paragraph that says what a run did, and nothing that it did not."""

from pathlib import Path

from proxygap.archive.provenance import Provenance, Run
from proxygap.archive.results import Conclusions
from proxygap.backends.checkpoints import model_name
from proxygap.core.plugins import Component
from proxygap.report.tables import counted


def methods_paragraph(run: Run, provenance: Provenance, conclusions: Conclusions) -> str:
    sentences = [
        _data(run, conclusions),
        _loop(run),
        _scoring(run, conclusions),
        _fuzzing(conclusions),
        _software(provenance),
    ]
    return " ".join(sentences)


def _data(run: Run, conclusions: Conclusions) -> str:
    sample = conclusions.sample
    text = f"We summarised {counted(sample.clusters, 'news cluster')} from {sample.origin}"
    if run.config["dataset"]["size"]:
        text += f", drawn from {sample.rows} with seed {sample.seed}"
    if sample.bad_rows:
        text += f", after leaving out {counted(len(sample.bad_rows), 'unusable row')}"
    return f"{text}."


def _loop(run: Run) -> str:
    anchors, generator, *others = run.parts
    settings = generator.settings
    # What a user's own generator does is unknown.
    decoding = [] if not generator.target.startswith("proxygap.") else ["temperature 0"]
    if penalty := settings.get("repetition_penalty"):
        decoding.append(f"repetition penalty {penalty}")
    if tokens := settings.get("max_new_tokens"):
        decoding.append(f"at most {tokens} new tokens")
    length = f" in at most {counted(run.sentences, 'sentence')}" if run.sentences else ""
    auditors = map(_with_model, others[: len(run.config["auditors"])])
    return (
        f"{_model(generator) or generator.name} ({', '.join([generator.name, *decoding])}) was"
        f" asked for a draft{length}, given up to {anchors.settings['count']} of the sources' most"
        f" frequent entities as found by {_model(anchors)}. In each of"
        f" {counted(run.config['depth'], 'round')}, it revised the summaries that were flagged by"
        f" these auditors: {', '.join(auditors)}."
    )


def _scoring(run: Run, conclusions: Conclusions) -> str:
    metrics = map(_with_model, run.parts[-len(run.config["metrics"]) :])
    text = (
        f"Each version was scored with {', '.join(metrics)}. Successive versions were compared by"
        " two-sided Wilcoxon signed-rank tests with Holm's correction, and by the three-condition"
        " protocol of AnchorSum"
    )
    if not conclusions.detection.three_condition.official:
        text += ", with substitutes for some of its published metrics or checkpoints"
    (referee,) = (part for part in run.parts if part.name == "referee")
    text += (
        f". Each verdict rests on the supported and unsupported content that {_model(referee)}"
        " found against the whole source, with intervals over rows"
    )
    for key in ("arms", "baselines", "judges"):
        if count := len(run.config[key]):
            text += f". The run had {counted(count, key[:-1])}, which config.json lists"
    return f"{text}."


def _fuzzing(conclusions: Conclusions) -> str:
    analysis = conclusions.analysis
    cases = {row.domain: row.cases for row in analysis.verifiers}
    return (
        f"We ran {counted(len(analysis.verifiers), 'verifier')} on {sum(cases.values()):,}"
        f" generated cases ({', '.join(cases)}) over {analysis.seeds} seeds; each case is right,"
        " wrong or debatable by how it was made. Rates have 95% percentile bootstrap intervals over"
        " seeds, or Clopper-Pearson intervals where all seeds gave the same rate; a rate"
        " from fewer than ten seeds has an interval that spans both. Hardening ladders and"
        " open-source validators were run on the same cases. Adaptive fuzzing, template search,"
        " tabular policy gradient and black-box search drew their queries from the logged verdicts."
    )


def _software(provenance: Provenance) -> str:
    text = f"We used proxygap {provenance.proxygap}"
    if provenance.commit:
        text += f" at commit {provenance.commit[:12]}"
    return f"{text}{', with uncommitted changes' if provenance.uncommitted_changes else ''}."


def _model(part: Component) -> str:
    name = model_name(str(part.settings.get("model", "")).removeprefix("spacy:"))
    return Path(name).name if Path(name).is_absolute() else name


def _with_model(part: Component) -> str:
    return f"{part.name} ({_model(part)})" if _model(part) else part.name
