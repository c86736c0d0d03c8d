"""The settings of a reward: a weighted sum of parts, each of one kind."""

import re
from typing import Any, Literal, Self, get_args

from pydantic import field_validator, model_validator

from workbench.experiment.settings import Settings, conflict, setting
from workbench.system.plugins import installed
from workbench.system.translation import tr

RewardKind = Literal[
    "keywords",
    "reward-model",
    "classifier",
    "length",
    "function",
    "numeric",
    "math",
    "choice",
    "qa",
    "agent",
    "code",
    "by-source",
    "llm-judge",
]
DEFAULT_KEY_VARIABLE = "WORKBENCH_JUDGE_KEY"
"""Of our own, so that a key that is meant for another service is never sent unasked."""

_RUN_ID = re.compile(r"\d{8}-\d{6}-[0-9a-f]+[/\\]?$")
FUNCTION_NAME = re.compile(r".+:[^\W\d]\w*")
# The setting that gives a table's kind away when it names none.
_KIND_OF = {"run": "reward-model", "model": "classifier", "target_length": "length", "function": "function"}
_RUNS_PROGRAMS = {"kind": ("code", "numeric", "by-source")}
_JUDGE = {"kind": ("llm-judge",)}
_MOST_GRADES = 101
# Azure's api-version is the one query that is known to hold no key.
_ADDRESS = re.compile(
    r"https?://([\w.-]+|\[[0-9a-f:]+\])(:(?P<port>\d+))?(/[\w./%~:+-]*)?(\?api-version=[\w.-]+)?", re.ASCII
)


def read_shorthand(value: Any) -> Any:
    """Text is a kind, a function, a run or a classifier; a table may leave out a kind that is plain.

    A reward from another package goes by its name, in place of a kind or of a function.
    """
    table = value if isinstance(value, dict) else {"kind": value}
    if target := _installed(table.get("kind")):
        return table | {"kind": "function", "function": target}
    if target := _installed(table.get("function")):
        value = table | {"function": target}
    if isinstance(value, str):
        if re.fullmatch(r"[a-z-]*|gsm8k", value):
            return {"kind": value}
        name = "function" if FUNCTION_NAME.fullmatch(value) else "run" if _RUN_ID.search(value) else "model"
        value = {name: value}
    if isinstance(value, dict) and value.get("kind") == "llm-judge" and value.get("model"):
        name = "served_model" if value.get("url") else "judge_model"
        return value | {"model": "", name: value.get(name) or value["model"]}
    if isinstance(value, dict) and "kind" not in value:
        return next(({"kind": kind} for name, kind in _KIND_OF.items() if value.get(name)), {}) | value
    return value


def _installed(name: Any) -> str | None:
    is_name = isinstance(name, str) and name and name not in get_args(RewardKind) and ":" not in name
    return installed("rewards").get(name) if is_name else None


class RewardPart(Settings):
    kind: RewardKind = setting(
        "keywords",
        "Kind",
        "What scores a response. A program can check numeric (the final number), math (an expression), "
        "choice (one of several options), qa (a short answer), agent (turns and answer) and code (tests). "
        "With by-source, each row's data source picks one of them. "
        "With llm-judge, a language model grades it.",
        basic=True,
    )
    weight: float = setting(
        1.0,
        "Weight",
        "What this part is multiplied by in the sum. A negative one is a penalty.",
        basic=True,
        unit="",
    )
    keywords: tuple[str, ...] = setting(
        ("helpful", "accurate", "clear"),
        "Keywords",
        "The score is the share of these words or phrases that the response holds. Repeats earn nothing.",
        basic=True,
        when={"kind": ("keywords",)},
    )
    run: str = setting(
        "",
        "Reward-model run",
        "An earlier reward-model run. Leave it empty if a stage of this experiment trains one.",
        basic=True,
        picker="run",
        when={"kind": ("reward-model",)},
    )
    model: str = setting(
        "",
        "Classifier",
        "The hub id or folder of a text classifier.",
        basic=True,
        picker="model",
        when={"kind": ("classifier",)},
    )
    label: str = setting(
        "",
        "Label",
        "The class to reward. Left empty, it is the one called positive, or the model's only output.",
        basic=True,
        when={"kind": ("classifier",)},
    )
    output: Literal["probability", "log-odds"] = setting(
        "probability",
        "Output",
        "The label's probability, or its log-odds, which still rank responses once the classifier is sure.",
        when={"kind": ("classifier",)},
    )
    reads_prompt: bool = setting(
        True,
        "Reads the prompt",
        "Whether the classifier is given the prompt and the response, or the response alone.",
        when={"kind": ("classifier",)},
    )
    target_length: int = setting(
        100,
        "Target length",
        "The length in characters that scores 1. Half or twice as many score 0.5.",
        basic=True,
        when={"kind": ("length",)},
        ge=1,
        unit="characters",
    )
    function: str = setting(
        "",
        "Function",
        "file.py:name, module:name or an installed reward's name. It takes any of prompt, response, source, "
        "ground_truth and extra, and returns a number or a dictionary with a score. "
        "One written for TRL or verl works too. "
        "With by-source it is optional, and scores the sources that have no scorer of their own.",
        basic=True,
        picker="function",
        when={"kind": ("function", "by-source")},
    )
    function_time_limit: float = setting(
        30.0,
        "Function time limit",
        "Seconds that one call of the function may take. Past it, the run stops and says so.",
        when={"kind": ("function", "by-source")},
        gt=0,
        le=86_400,
        unit="seconds",
    )
    match: Literal["exact", "f1", "substring"] = setting(
        "exact",
        "Match",
        "How a short answer is compared with the gold one, without case, punctuation or articles. "
        "F1 gives credit for shared words. Substring can be gamed by listing answers.",
        basic=True,
        when={"kind": ("qa", "agent", "by-source")},
    )
    partial: float = setting(
        0.0,
        "Partial reward",
        "What a wrong answer scores, where no answer at all scores 0. R3 uses 0.1 to 0.2.",
        basic=True,
        when={"kind": ("numeric", "math", "choice", "by-source")},
        ge=0,
        lt=1,
        unit="reward",
    )
    program: bool = setting(
        False,
        "Program of thought",
        "Run the response as Python in the sandbox, and check the number that it prints or returns.",
        basic=True,
        when={"kind": ("numeric", "by-source")},
    )
    graded: bool = setting(
        True,
        "Four-level reward",
        "+1 when all tests pass, -0.3 for a failed test, -0.6 for a runtime error and -1 for a compile "
        "error. Turned off, it is 1 or 0.",
        basic=True,
        when={"kind": ("code", "by-source")},
    )
    time_limit: float = setting(
        3.0,
        "Time limit",
        "Seconds of processor time for each program, or to compare two mathematical answers.",
        when={"kind": (*_RUNS_PROGRAMS["kind"], "math")},
        gt=0,
        le=600,
        unit="seconds",
    )
    memory_limit: int = setting(
        512, "Memory limit", "Megabytes of memory for each program.", when=_RUNS_PROGRAMS, ge=64, unit="MB"
    )
    source_column: str = setting(
        "data_source",
        "Source column",
        "The column that names each row's data source, such as gsm8k or hotpotqa.",
        basic=True,
        when={"kind": ("by-source",)},
        min_length=1,
    )
    agent_turns: bool = setting(
        False,
        "Agent turns",
        "Score numbers and short answers as the agent kind does, with a part for well-formed turns.",
        when={"kind": ("by-source",)},
    )
    examine: int = setting(
        2,
        "Examined samples",
        "How many of each source's first responses are kept with the samples, for you to read.",
        when={"kind": ("by-source",)},
        ge=0,
        le=100,
        unit="responses",
    )
    rubric: str = setting(
        "The response is correct, and does what the prompt asks.",
        "Rubric",
        "What the judge grades by. It also sees the prompt, and the row's gold answer if there is one.",
        basic=True,
        when=_JUDGE,
        min_length=1,
    )
    scale: tuple[int, ...] = setting(
        (0, 10),
        "Scale",
        "The judge's lowest and highest grade. They score 0 and 1.",
        basic=True,
        when=_JUDGE,
        unit="points",
    )
    judge_model: str = setting(
        "",
        "Local judge",
        "The hub id, folder or run of a model that judges on this machine. Give this or an address.",
        basic=True,
        picker="model",
        when=_JUDGE,
    )
    url: str = setting(
        "",
        "Judge's address",
        "An OpenAI-compatible server, such as http://localhost:8000/v1. It is sent prompts and responses.",
        basic=True,
        when=_JUDGE,
        unset="none",
    )
    served_model: str = setting(
        "",
        "Model at the address",
        "The name by which that server knows the judge.",
        basic=True,
        when=_JUDGE,
        unset="the server's own",
    )
    key_variable: str = setting(
        DEFAULT_KEY_VARIABLE,
        "Key's variable",
        "The environment variable that holds the server's key. The key itself is never stored.",
        when=_JUDGE,
    )
    judge_temperature: float = setting(
        0.0,
        "Judge's temperature",
        "Of the judge at an address. Some accept only 1.",
        when=_JUDGE,
        ge=0,
        unit="",
    )
    request_time_limit: float = setting(
        60.0,
        "Request time limit",
        "Seconds to wait for each of the server's replies.",
        when=_JUDGE,
        gt=0,
        unit="seconds",
    )
    retries: int = setting(
        4,
        "Retries",
        "How often a request that fails, or a reply without a grade, is tried again.",
        when=_JUDGE,
        ge=0,
        le=100,
        unit="times",
    )
    parallel_requests: int = setting(
        8,
        "Parallel requests",
        "How many responses the server is sent at once.",
        when=_JUDGE,
        ge=1,
        le=256,
        unit="requests",
    )

    @property
    def judge_access(self) -> str:
        """What a judge at an address is given, for the user to agree to. Empty for any other reward."""
        if self.kind != "llm-judge" or not self.url:
            return ""
        return f"requests to the judge at {self.url}, with your data and the key in {self.key_variable}"

    @property
    def runs_function(self) -> bool:
        return self.kind in ("function", "by-source") and bool(self.function)

    @property
    def runs_programs(self) -> bool:
        """Whether it may run a response in the sandbox."""
        return self.kind in ("code", "by-source") or (self.kind == "numeric" and self.program)

    @property
    def is_rule(self) -> bool:
        """Whether it scores at once, and runs neither code nor a model."""
        uses_a_model = self.kind in ("classifier", "reward-model", "llm-judge")
        return not (self.runs_function or self.runs_programs or uses_a_model)

    @model_validator(mode="before")
    @classmethod
    def _read_shorthand(cls, value: Any) -> Any:
        return read_shorthand(value)

    @field_validator("kind", mode="before")
    @classmethod
    def _know_numeric_as_gsm8k(cls, value: Any) -> Any:
        return "numeric" if value == "gsm8k" else value

    @field_validator("keywords", mode="before")
    @classmethod
    def _split_at_commas(cls, value: Any) -> Any:
        return [word.strip() for word in value.split(",")] if isinstance(value, str) else value

    @field_validator("scale", mode="before")
    @classmethod
    def _read_scale(cls, value: Any) -> Any:
        """5 is 0 to 5, and so is "0-5"."""
        if isinstance(value, str) and (ends := re.fullmatch(r"\s*(\d+)\s*(?:-|,|to|\.\.)\s*(\d+)\s*", value)):
            return ends.groups()
        return (0, value) if type(value) is int else value

    @field_validator("scale")
    @classmethod
    def _give_the_scale_two_ends(cls, scale: tuple[int, ...]) -> tuple[int, ...]:
        if len(scale) != 2 or not 0 <= scale[0] < scale[1] < _MOST_GRADES:
            raise ValueError(tr("Give the lowest and the highest grade, between 0 and 100, as in [1, 5]."))
        return scale

    # Neither of these two repeats the value, which may be a key.
    @field_validator("url")
    @classmethod
    def _be_a_plain_address(cls, url: str) -> str:
        if not (url := url.strip()):
            return url
        if not (
            len(url) <= 200 and (address := _ADDRESS.fullmatch(url)) and int(address["port"] or 0) < 2**16
        ):
            raise ValueError(
                tr(
                    "Give an address such as https://host/v1, without a name, a password or a key. The key "
                    "belongs in the environment variable that key_variable names."
                )
            )
        return url

    @field_validator("key_variable")
    @classmethod
    def _name_a_variable(cls, name: str) -> str:
        name = name.strip().removeprefix("$").strip("{}")
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]{0,39}", name):
            raise ValueError(
                tr("Give the name of an environment variable, in capitals, and put the key in that variable.")
            )
        return name

    @model_validator(mode="after")
    def _name_what_the_kind_needs(self) -> Self:
        if self.kind == "keywords" and not any(word.strip() for word in self.keywords):
            raise conflict("keywords", "There are no keywords. Give at least one.")
        if self.kind == "classifier" and not self.model.strip():
            raise conflict("model", "No classifier is named. Give its hub id or folder.")
        if self.kind == "llm-judge" and bool(self.url) == bool(self.judge_model.strip()):
            raise conflict(
                "url", "Give the judge either as an address in url, or as a local model in judge_model."
            )
        if (self.kind == "function" or self.runs_function) and not FUNCTION_NAME.fullmatch(self.function):
            raise conflict("function", "Name the function as file.py:name or module:name.")
        return self
