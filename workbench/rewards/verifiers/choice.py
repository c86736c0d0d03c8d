"""The reward for picking one of several options, by its letter or by its text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase as LETTERS

from workbench.data.rows import prompt_text
from workbench.data.statements import final_statement
from workbench.rewards.scores import Attempt, Score
from workbench.rewards.verifiers.answers import Verifier, quote, read_and_expected
from workbench.rewards.verifiers.gold import Gold
from workbench.rewards.verifiers.matching import agreement
from workbench.rewards.verifiers.tags import Unreadable
from workbench.system.errors import InputError
from workbench.system.translation import tr

_LONGEST_READ = 2000
_MARKUP = re.compile(r"\\(?:text\w*|math\w+)\b|\\[()]|[*`{}$]")
_LEAD = r"(?i:(?:option|choice|letter) )?"
_ONLY_A_LETTER = re.compile(rf"{_LEAD}[(\[]?([A-Za-z])[)\]]?[.:。]?")
_OPENING_LETTER = re.compile(rf"{_LEAD}(?:[(\[]([A-Za-z])[)\]][.:]?|([A-Z])(?:[.):,、]| -)(?![A-Za-z]\.))")
# A and I are also words, and so count only where no word follows.
_LETTER = re.compile(
    r"(?<![\w'’°.-])(?:[B-HJ-Z]|[AI](?! (?!or\b|and\b|is\b|because\b)[^\W\d]))(?![\w'’+-]|\.\w)"
    r"|(?<=[\u3400-\u9fff])[A-Z](?![A-Za-z])|(?<=\()[a-z](?=\))"
)
# A letter after a noun, as in "vitamin B", is part of a name.
_PART_OF_A_NAME = re.compile(
    r"\b(?i:vitamin|hepatitis|type|plan|group|class|grade|point|figure|phase|series|protein) [A-Z]\b"
)
_REASON = re.compile(r"[.;](?:\s|$)|\b(?:because|since|as|which|while|whereas)\b|, not\b")
_CONCLUDING = re.compile(r"\b(?:so|therefore|thus|hence|(?:option|choice) is)\b", re.IGNORECASE)
_AFFIRMED = re.compile(r"(?<!or )(?<!and )(?<!, )\b([A-Z])\)? is (?:the )?(?:correct|right|best|answer)\b")
_DENIAL = re.compile(
    r"\b(?:not|cannot|neither|nor|never|wrong|incorrect|unlikely|except|other than|rule[ds]? out"
    r"|(?:eliminat|exclud)(?:e|ed|ing))\b|n['’]t\b|不|排除",
    re.IGNORECASE,
)
_WEIGHING = re.compile(r"\b(?:let(?: me| us|['’]s)|consider(?:ing)?|suppose|whether)\b", re.IGNORECASE)
_ALTERNATIVE = re.compile(r"[ ,/]*+(?:(?:or|and|maybe|或|和) ?)*+\(?[A-Z]\b(?! (?!or\b|and\b)[a-z])")
_LISTED = re.compile(r"^[ \t]*\(?([A-Z])[.):] *(\S.*)", re.MULTILINE)


class Choice(Verifier):
    """1 for the right option, `partial` for another, and 0 for none or for several."""

    def __init__(self, partial: float = 0.0, setting: str = "") -> None:
        super().__init__(setting)
        self._partial = partial

    def check(self, attempt: Attempt) -> Gold:
        """With the answers as letters. A row without a column of options may list them in its prompt."""
        gold = super().check(attempt)
        options = (gold.options or _listed(prompt_text(attempt.prompt)))[: len(LETTERS)]
        letters = [_gold_letter(answer, options) for answer in gold.answers]
        if None in letters:
            raise InputError(
                "The gold answer {quote} names none of the row's options. Give its letter, its index or "
                "its text, and the options in a column called options or choices.",
                self.setting,
                quote=quote(gold.answers[letters.index(None)]),
            )
        return replace(gold, answers=tuple(filter(None, letters)), options=options)

    def judge(self, words: str, gold: Gold) -> Score:
        if len(picked := _picked(words, gold.options)) != 1:
            raise Unreadable(
                tr("The response names several options.") if picked else tr("The response names no option.")
            )
        (letter,) = picked
        right, note = letter in gold.answers, read_and_expected(letter, gold.answers)
        return Score(1.0 if right else self._partial, {"format": 1.0, "answer": float(right)}, right, note)


def _listed(prompt: str) -> tuple[str, ...]:
    """The last run of lines "A. …", "B. …". Earlier ones belong to examples."""
    options: list[str] = []
    for letter, text in _LISTED.findall(prompt):
        if letter == "A" and not (len(options) > 1 and f"\nA: {text}" in prompt):
            options = [text.strip()]
        elif LETTERS.index(letter) == len(options):
            options.append(text.strip())
    return tuple(options) if len(options) > 1 else ()


def _gold_letter(answer: str, options: Sequence[str]) -> str | None:
    if answer.isdecimal() and len(answer) < 3 and answer not in options:
        return LETTERS[int(answer)] if int(answer) < len(options or LETTERS) else None
    named = _named(answer, options)
    return named.pop() if len(named) == 1 else None


def _picked(words: str, options: Sequence[str]) -> set[str]:
    """What is stated as the answer, or else stands first or last, or else is the only option mentioned."""
    if stated := final_statement(words):
        said = stated.text[:_LONGEST_READ]
        picked = _named(said, options) or _mentioned(_REASON.split(said)[0], options)
        if picked or stated.mark == "box":
            return picked
    lines = [line[:_LONGEST_READ] for line in words.splitlines() if line.strip()]
    if not lines:
        return set()
    if letter := _ONLY_A_LETTER.fullmatch(_MARKUP.sub("", lines[-1]).strip()):
        others = {each[1].upper() for line in lines if (each := _ONLY_A_LETTER.fullmatch(line.strip()))}
        return _offered({letter[1].upper(), *others}, options)
    if (named := set().union(*(_named(line, options) for line in lines[:50]))) and len(named) == 1:
        return named
    *before, conclusion = _CONCLUDING.split(lines[-1])
    concluded = _mentioned(_REASON.split(conclusion)[0], options) if before else set()
    affirmed = _AFFIRMED.findall(_MARKUP.sub("", words[-_LONGEST_READ:]))
    if picked := concluded or _offered(set(affirmed), options):
        return picked
    # A response that is cut off while it weighs its first option has not picked that.
    mentioned = _mentioned(words[-_LONGEST_READ:], options)
    return set() if len(mentioned) == 1 and _WEIGHING.search(words) else mentioned


def _named(text: str, options: Sequence[str]) -> set[str]:
    """Where the text is a letter or an option, or opens with a letter as in "B. Zinc"."""
    plain = _MARKUP.sub("", text).strip()
    if (letter := _ONLY_A_LETTER.fullmatch(plain)) and (named := _offered({letter[1].upper()}, options)):
        return named
    if named := _with_text(text, options) or _with_text(plain, options):
        return named
    if not (opening := _OPENING_LETTER.match(plain)):
        return set()
    named, rest = _offered({(opening[1] or opening[2]).upper()}, options), plain[opening.end() :]
    if not named or named == _with_text(rest, options):
        return named
    if _ALTERNATIVE.match(rest) or re.search(r"\s\(?[A-Z][.)] ", _REASON.split(rest)[0] + ". "):
        return named | _offered(set(re.findall(r"\b[A-Z]\b", rest)), options)
    return set() if _DENIAL.search(_REASON.split(rest)[0]) else named | _with_text(rest, options)


def _with_text(text: str, options: Sequence[str]) -> set[str]:
    """Options that differ only in case or punctuation are told apart where the text is exactly one."""
    pairs = list(zip(LETTERS, options, strict=False))
    exact = [letter for letter, option in pairs if option.strip() == text.strip()][:1]
    return set(exact or (letter for letter, option in pairs if agreement(text, option, "exact")))


def _mentioned(text: str, options: Sequence[str]) -> set[str]:
    """Nothing where the text denies something, since "it is not B" picks no option."""
    text, mentioned = _MARKUP.sub("", text), set()
    for letter, option in sorted(zip(LETTERS, options, strict=False), key=lambda pair: -len(pair[1])):
        if len(option := _MARKUP.sub("", option).strip().rstrip(".")) > 1 or option.isdecimal():
            whole = rf"(?<![\w.,/-]){re.escape(option)}(?![\w/]|[.,]\d)"
            text, count = re.subn(whole, " ", text, flags=re.IGNORECASE)
            mentioned |= {letter} if count else set()
    mentioned |= _offered(
        {letter.upper() for letter in _LETTER.findall(_PART_OF_A_NAME.sub(" ", text))}, options
    )
    return set() if len(mentioned) == 1 and _DENIAL.search(text) else mentioned


def _offered(letters: set[str], options: Sequence[str]) -> set[str]:
    return letters & set(LETTERS[: len(options) or None])
