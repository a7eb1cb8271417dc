"""The separate claims that a sentence makes."""

import re

from proxygap.refine.evidence.terms import content_stems

MIN_CLAIM_WORDS = 3
_JOINT = re.compile(
    r"[;:] | [-\u2013\u2014]{1,2} |\u2014"
    r"|,? (?:but|while|whereas|although|because|despite|before|after) "
    r"|, (?:and|yet|so|where|when|with|including|as|though) "
    r"|, (?=(?:which|who|\w+ing|\w+ed|an?|the) )"
    r"| and (?=(?:\w+ed|is|are|was|were|has|have|had|will|he|she|they|it|the|that) )"
)


def split_claims(sentence: str) -> list[str]:
    """Its clauses. One that says too little to stand alone stays with its neighbour."""
    claims, start = [], 0
    for joint in _JOINT.finditer(sentence):
        before, after = sentence[start : joint.start()], sentence[joint.end() :]
        if min(len(content_stems(before)), len(content_stems(after))) >= MIN_CLAIM_WORDS:
            claims.append(before)
            start = joint.end()
    return [*claims, sentence[start:]]
