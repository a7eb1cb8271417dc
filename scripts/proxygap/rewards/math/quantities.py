"""Numbers, read exactly, and the units that may follow them."""

import re
from fractions import Fraction

_DECIMAL = re.compile(r"[-+]?(?:(?:[1-9]\d{0,2}(?:[, ]\d{3})+|\d+)(?:\.\d*)?|\.\d+)", re.ASCII)
_SCIENTIFIC = re.compile(r"([-+]?\d+(?:\.\d+)?)(?:[eE]|\\cdot ?10\^\{?)([-+]?\d{1,3})\}?", re.ASCII)
_FRACTION = re.compile(
    r"([-+]?)(?:(\d+)(?: |(?=\\)))?(?:\\frac\{(-?\d+)\}\{(-?\d+)\}|(\d+)/(\d+))", re.ASCII
)
_REPEATING = re.compile(r"([-+]?)(\d*)\.(\d*)\\(?:overline|bar|dot)\{(\d+)\}", re.ASCII)

_SPELLINGS = {
    "\u00b0": "degree deg",
    "%": "percent",
    "mm": "millimeter millimetre",
    "cm": "centimeter centimetre",
    "m": "meter metre",
    "km": "kilometer kilometre",
    "in": "inch inches",
    "ft": "foot feet",
    "yd": "yard",
    "mi": "mile",
    "g": "gram",
    "kg": "kilogram",
    "lb": "pound",
    "oz": "ounce",
    "ml": "milliliter millilitre",
    "l": "liter litre",
    "s": "second sec",
    "min": "minute",
    "h": "hour hr",
    "mi h": "mph",
    "^2": "square sq squared",
    "^3": "cubic cubed",
}
_UNITS = {word: unit for unit, words in _SPELLINGS.items() for word in (unit, *words.split())}
# After a number, these change it or cast doubt on it.
QUALIFIERS = frozenset(
    """and or not no nor never cannot but if maybe perhaps probably possibly might could may about
    approx approximately roughly around nearly almost ish is isn was wrong incorrect false least
    most over under above below plus minus divided half halves third thirds fourths fifths sixths
    sevenths eighths ninths tenths hundredths thousandths dozen hundred hundreds thousand thousands
    million millions billion billions trillion k bn mn factorial negative mod modulo point pi root
    doubled twice one two three four five six seven eight nine ten guess unsure either except
    otherwise than unlike anything""".split()  # noqa: SIM905
)
_POWER = r"(?:\^\{?[23]\}?)?"
_SUFFIX = re.compile(
    rf"(?:\u00b0?(?:/?\\text\{{[a-zA-Z ./-]+{_POWER}\}}{_POWER})+|[%\u00b0][CF]?"
    r"|(?<=\d)(?:st|nd|rd|th|[ckm]m|kg|ml|ft|oz)?"
    rf"(?: [a-zA-Z]{{2,}}(?:/[a-z]+)?{_POWER}){{0,3}}(?<!\d)(?:\^\d)?)\Z"
)
_BASE = re.compile(r"([\dA-F]+(?:\.\d+)?)_\{?(\d+)\}?")


def exact_value(text: str) -> Fraction | None:
    """Of a tidy text that is one number."""
    if _DECIMAL.fullmatch(text):
        return Fraction(text.replace(",", "").replace(" ", ""))
    if found := _FRACTION.fullmatch(text):
        top, bottom = (int(part) for part in found.groups()[2:] if part)
        if not bottom or (found[2] and min(top, bottom) < 0):
            return None
        return _signed(found[1], int(found[2] or 0) + Fraction(top, bottom))
    if found := _SCIENTIFIC.fullmatch(text):
        return Fraction(found[1]) * Fraction(10) ** int(found[2])
    if found := _REPEATING.fullmatch(text):
        sign, whole, fixed, cycle = found.groups()
        repeated = Fraction(int(cycle), 10 ** len(fixed) * (10 ** len(cycle) - 1))
        return _signed(sign, Fraction(f"0{whole}.{fixed}") + repeated)
    return None


def without_unit(text: str) -> tuple[str, str | None]:
    """The amount and its unit, in one spelling. A numeral's base counts as its unit."""
    if found := _BASE.fullmatch(text):
        return found[1], f"base {found[2]}"
    found = _SUFFIX.search(text, max(len(text) - 80, 1))
    if not found:
        return text, None
    suffix = re.sub(r"\\text|[{}]", " ", found[0].lower()).replace("^ ", "^")
    words = [word for word in re.findall(r"[a-z]+|\^\d|[%\u00b0]", suffix) if word != "per"]
    if not words or words[0] in ("squared", "cubed", "^2", "^3"):
        return text, None
    singular = [word if word in _UNITS else word.removesuffix("s") for word in words]
    # Without \text, "2 ab" is a product.
    is_product = found[0][0] == " " and len(words[0]) < 4 and singular[0] not in _UNITS
    is_angle_of_a_function = found[0] == "\u00b0" and re.search(
        r"\\(?:sin|cos|tan|cot|sec|csc)", text
    )
    if is_product or is_angle_of_a_function or not QUALIFIERS.isdisjoint(words):
        return text, None
    unit = " ".join(sorted(" ".join(_UNITS.get(word, word) for word in singular).split()))
    return text[: found.start()], unit or None


def _signed(sign: str, value: Fraction) -> Fraction:
    return -value if sign == "-" else value
