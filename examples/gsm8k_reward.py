"""A reward as many people write it, with verl's signature. `proxygap fuzz` finds its faults."""

import re


def compute_score(
    data_source: str, solution_str: str, ground_truth: str, extra_info: dict
) -> float:
    found = re.findall(r"#### (-?[0-9.,]+)", solution_str)
    return float(bool(found) and found[-1].replace(",", "") == ground_truth)
