"""Reading one number, however it is written, and never a part of something else such as 5√3 or (4, 9)."""

import re
from collections.abc import Callable
from fractions import Fraction

from workbench.data.statements import final_statement, first_sentence, is_numbered_heading

_MOST_DIGITS = 200
_DECIMAL = (
    r"(?:[1-9]\d{0,2}(?:,\d{3}){1,40}+(?!,?\d)(?:\.\d++)?"  # 1,250.5
    r"|[1-9]\d?(?:,\d\d){1,5},\d{3}(?!,?\d)(?:\.\d++)?"  # 12,50,000, as in India
    r"|[1-9]\d{0,2}(?:(?:\.\d{3}){2,40}+(?:,\d++)?|\.\d{3},\d++)(?![.,]?\d)"  # 1.250,5
    r"|(?<!\d,)\d++,\d++(?![.,]\d)"  # 2,5
    r"|\d++(?:\.\d++)?|\.\d++)(?:[eE][-+]?\d{1,3}(?!\d))?"
)
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALES |= {"trillion": 10**12, "万": 10**4, "亿": 10**8}
_NUMBER = re.compile(
    # A dash after a word or a bracket is no sign, and a digit in `m^2` or `CO2` is no number.
    r"(?:(?<![\dA-Za-z)}-])(?P<minus>-)|(?<![\dA-Za-z^_]))"
    rf"(?:(?P<whole>\d++) (?=\d++/\d))?(?P<top>{_DECIMAL})"
    rf"(?: ?/ ?(?P<bottom>-?{_DECIMAL})|\^(?P<power>-?\d{{1,2}})(?!\d))?"
    rf"(?P<scales>(?: ?(?:{'|'.join(_SCALES)})(?![a-z])){{0,3}})",
    re.IGNORECASE,
)
_PLAINER: tuple[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]], ...] = (
    (re.compile("[−–－]"), "-"),
    (re.compile(r"(?<=\d)．(?=\d)"), "."),
    (re.compile(r"</?[A-Za-z_]{1,20}>"), " "),
    (re.compile(r"<<[^<>]{0,100}+>>"), ""),  # GSM8K's notes for a calculator
    (re.compile(r"(?<=\d)\{,\}(?=\d)|(?<=\d),\\! ?(?=\d{3})"), ","),
    (re.compile(r"(?<=\d)(?:\\[,!]|['’\u00a0\u2009\u202f])(?=\d{3}(?!\d))"), ""),
    (re.compile(r"(?<=\d)\*\*(?=\d)"), "^"),
    (re.compile(r"\^ ?\{?\\circ\}?|\\degree"), "°"),
    (re.compile(r"\\?[$€£¥₹]|\*\*|`|\\[()\[\]!]|\\(?:left|right|displaystyle)\b|\\(?=%)"), ""),
    (re.compile(r"\\[,;: ]|[~\u00a0]"), " "),
    (re.compile(r"\\(?:text(?:bf|rm|it|normal)?|math(?:bf|rm)|mbox) ?\{([^{}]{0,200}+)\}"), r" \1"),
    (re.compile(r"\^\{(-?\d{1,3})\}"), r"^\1"),
    (re.compile(r"(?<=\d) ?(?:\\times|\\cdot|[×x*·]) ?10\^(-?\d{1,3})(?!\d)"), r"e\1"),
    (re.compile(r"(?<=\d)(?=\\[dt]?frac)"), " "),
    (
        re.compile(r"\\[dt]?frac ?(?:\{ *+([-\d.,]++) *+\}|(\d)) ?(?:\{ *+([-\d.,]++) *+\}|(\d))"),
        r"\1\2/\3\4",
    ),
    (re.compile(r"[ \t]{2,}+"), " "),
    (
        re.compile(r"(?<![^\s(-])[1-9]\d{0,2}(?: \d{3}){1,5}(?![\d/])(?=(?:[.,]\d++)?\D{0,20}+\Z)"),
        lambda number: number[0].replace(" ", ""),
    ),
    *((re.compile(f" ?{sign}"), f" {plain}") for sign, plain in (("½", "1/2"), ("¼", "1/4"), ("¾", "3/4"))),
)

_SHORT_UNITS = "[kcmnµ]?[mgslLW]|[kM]Wh?|h|hr|min|ft|in|mi|yd|lbs?|oz|mph|kph|mL|Hz|sq|cu|st|nd|rd|th|[ap]m"
_NO_UNITS = (
    r"pi|sqrt|root|squared|cubed|factorial|plus|minus|half|halves|(?:third|fourth|fifth|six|eigh|ten)t?h?s"
    r"|sin|cos|tan|log|ln|exp|[a-z]?xy[a-z]?|abc|or|mn|bn"
)
_UNIT_WORD = rf"(?!(?:{_NO_UNITS})\b)(?:[^\W\d_]{{3,20}}+|(?:{_SHORT_UNITS}|of|an?|[A-Z]{{2}})\b)"
_UNIT = re.compile(
    rf"(?: ?[%°℃][CF]?| [VANJKCF]\b| ?[\u3040-\u9fff]{{1,4}})?(?:[ /]?{_UNIT_WORD}(?:\^[23]|[²³])?\.?){{0,4}}"
)
_NAMED = re.compile(r"(?:(?:[^\W\d]\w{0,20} ?(?:=|≈|\\approx)|≈|\\approx|about|approximately|USD|EUR|\+) ?)?")
# What makes a number a part of a longer expression, a list, a time or a range.
_JOINED_AFTER = re.compile(
    rf"(?!(?:{_SHORT_UNITS})\b)[A-Za-zπ][a-z]?\b|[\^_²³({{}}]|!(?=[\S])|[.,:]\d"
    rf"| ?(?:[√π±]|\\(?!\\)|[-+*/×÷·<>] ?(?:[\d(\\√π]|[a-z]\b))| (?:{_NO_UNITS}|[b-fi-kn-rt-z])\b(?![-'])"
)
_JOINED_BEFORE = re.compile(
    r"(?:(?:[\d)}π]|\b[a-z]) ?(?:[-+*/×÷·^]|\\times|\\cdot|\\div) ?\(?|\d[:.]|\d ?[,;] ?[(\[]?"
    r"|\d,? or (?:[a-z] ?= ?)?|between [\d.,]+ and |\d (?:hours?|minutes?|feet|foot|ft|h) (?:and )?"
    r"|(?:[±√<>≤≥]|\\[a-z]{2,9}(?<!approx)|\b(?:sqrt|log|ln|sin|cos|tan|not)) ?\(?|[{^_]\(?)\Z"
)
_ANOTHER = re.compile(r"[^\d.;(]{0,20}?(?:,|\bor\b|\band\b|\bto\b)(?: maybe| possibly| perhaps)? ?-?\d")
_DIGIT = re.compile(r"\d")


def final_number(text: str, decimal_comma: bool = False) -> Fraction | None:
    """The number that a text states as its answer, or else the one that it ends with."""
    stated = final_statement(text)
    if stated and (stated.mark == "box" or _DIGIT.search(stated.text)):
        said = stated.text if stated.mark == "box" else first_sentence(stated.text)
        result = said.rpartition("=")[2] if not re.search(r"[^\W\d]{3}|, ", _plain(said)) else said
        if (number := quantity(result, decimal_comma)) is not None or stated.mark == "box":
            return number
        # "Answer:" may also open a worked solution, whose result comes last.
        if not _DIGIT.search(stated.rest) and "=" not in result:
            return _first_number(_plain(result), decimal_comma)
    if (number := quantity(text, decimal_comma)) is not None:
        return number
    lines = (line for line in reversed(text.splitlines()) if not is_numbered_heading(line))
    line = _plain(next(filter(_DIGIT.search, lines), ""))
    numbers = list(_NUMBER.finditer(line))
    return _value(numbers[-1], decimal_comma) if numbers and _stands_alone(numbers[-1]) else None


def quantity(text: str, decimal_comma: bool = False) -> Fraction | None:
    """The number, where the text is one with at most a name and a unit: `x = 12`, `$5 million`, `12 cm^2`.

    As accountants write it, `(1,250)` is negative.
    """
    if len(text) > 2 * _MOST_DIGITS:
        return None
    plain = _plain(text).strip().removesuffix(".")
    plain = re.sub(r"^- ", "-", _NAMED.sub("", plain, count=1))
    if in_brackets := re.fullmatch(r"\( ?([\d.,]+) ?(%?)\)(.*)", plain):
        if not decimal_comma and re.search(r",(?!\d{3}(?!\d))|^0,", in_brackets[1]):
            return None  # a pair, such as (3,4)
        plain = in_brackets.expand(r"-\1\2\3")
    number = _NUMBER.match(plain)
    return _value(number, decimal_comma) if number and _UNIT.fullmatch(plain, number.end()) else None


def bare_number(text: str) -> Fraction | None:
    """The number, where the text is nothing but one."""
    number = _NUMBER.fullmatch(_plain(text).strip().removesuffix("."))
    return _value(number, False) if number else None


def gold_number(text: str) -> Fraction | None:
    """As `quantity`, also at the end of a worked solution. 2,5 may be two numbers, so its column decides."""
    last_line = text.strip().rpartition("\n")[2]
    stated = final_statement(text)
    said = stated.text if stated and (stated.mark != "words" or not stated.rest.strip()) else text
    said = last_line[2:] if last_line.startswith("A:") else said  # GSM8K's other layout
    is_listed = re.search(r"\d,(?!\d{3}(?!\d)|\d\d,|\\!)|(?<![\d,])0,\d|\d{4},\d|\.\d+,\d", said)
    return None if is_listed else quantity(said)


def same_number(given: Fraction, expected: Fraction) -> bool:
    """0.333333 is a third, but a million and one is not a million."""
    return abs(given - expected) <= min(Fraction(1), abs(expected)) / 100_000


def number_text(number: Fraction) -> str:
    return (
        f"{number.numerator}" if number.denominator == 1 or abs(number) > 1e300 else f"{float(number):.10g}"
    )


def _plain(text: str) -> str:
    for pattern, replacement in _PLAINER:
        text = pattern.sub(replacement, text)
    return text


def _first_number(statement: str, decimal_comma: bool) -> Fraction | None:
    """7 in "7 apples for 2 days", but nothing in "7 or 8" or in "2 hours 30 minutes"."""
    number = _NUMBER.search(statement)
    if not number or not _stands_alone(number):
        return None
    after = statement[number.end() :]
    if _ANOTHER.match(after) or re.match(r"(?: \w+)? \d", after):
        return None
    return _value(number, decimal_comma)


def _stands_alone(number: re.Match[str]) -> bool:
    before, after = number.string[: number.start()][-40:], number.string[number.end() :][:40]
    if number["minus"] and re.search(r"(?:\d|\b[a-z]) $", before):
        return False  # 5 -3
    is_clause = re.search(r"\d, $", before) and re.match(r" [^\W\d]", after)  # On day 3, 18 eggs are left.
    return not _JOINED_AFTER.match(after) and bool(is_clause or not _JOINED_BEFORE.search(before))


def _value(number: re.Match[str], decimal_comma: bool) -> Fraction | None:
    if len(number[0]) > _MOST_DIGITS:
        return None
    whole, top, bottom = (
        Fraction(_with_decimal_point(number[part] or absent, decimal_comma))
        for part, absent in (("whole", "0"), ("top", "0"), ("bottom", "1"))
    )
    power = int(number["power"] or 1)
    if not bottom or (power <= 0 and not top) or (power != 1 and not 1e-30 < top < 1e30):
        return None
    value = whole + top**power / bottom
    for scale in re.findall("|".join(_SCALES), number["scales"].lower()):
        value *= _SCALES[scale]
    return -value if number["minus"] else value


def _with_decimal_point(digits: str, decimal_comma: bool) -> str:
    """Without marks between thousands. `decimal_comma` decides only where 3,142 could be read both ways."""
    if digits.count(",") > 1 or digits.rfind(".") > digits.find(",") >= 0:
        return digits.replace(",", "")
    if not decimal_comma and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}(?:[eE].*)?", digits):
        return digits.replace(",", "")
    if "," in digits or digits.count(".") > 1:
        return digits.replace(".", "").replace(",", ".")
    return digits
