"""How a cohort's entry names clinical columns and says what their values mean."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from rrsf.config.base import ConfigBlock


def to_list(value: Any) -> Any:
    """Wrap `value` in a list, unless it is a list or a tuple."""
    return value if isinstance(value, list | tuple) else [value]


def expand_shorthand(key: str) -> Callable[[Any], Any]:
    """A function that expands a bare value to the block `{key: value}`."""
    return lambda value: value if isinstance(value, dict | ConfigBlock | None) else {key: value}


def _restore_yes_no(value: Any) -> Any:
    # YAML reads an unquoted yes or no as a boolean.
    return {True: "yes", False: "no"}[value] if isinstance(value, bool) else value


def _validate_pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from error
    return pattern


Scalar = str | float | bool
Text = Annotated[str, BeforeValidator(_restore_yes_no, json_schema_input_type=Scalar)]
Texts = Annotated[
    list[Text], BeforeValidator(to_list, json_schema_input_type=Scalar | list[Scalar])
]
Pattern = Annotated[str, AfterValidator(_validate_pattern)]


class Time(ConfigBlock):
    """Where the follow-up time is."""

    column: str = "time"
    """The column with the time to the event or to the last contact."""
    unit: Literal["days", "weeks", "months", "years"]
    """The unit of the times."""
    follow_up: Texts = Field(default=[])
    """Columns with the last contact, for tables whose `column` dates only the event. A patient
    without the event gets the latest time in them, over all of that patient's rows."""


class Event(ConfigBlock):
    """Where the status at the end of follow-up is."""

    column: str = "event"
    """The column with the status."""
    values: Texts = Field(default=[])
    """The values that mean the event happened. Needed unless they or the column's name say so."""
    censored: Texts = Field(default=[])
    """The values that mean it did not, if they are not evident. '' is an empty cell."""
    unknown: Texts = Field(default=[])
    """Values that mean the status is unknown, beside the usual marks such as NA."""


EventBlock = Annotated[
    Event, BeforeValidator(expand_shorthand("column"), json_schema_input_type=str | Event)
]


class Endpoint(ConfigBlock):
    """An outcome beside the main one."""

    time: Time
    """Its time."""
    event: EventBlock
    """Its status."""
    optional: bool = False
    """Leave the endpoint out, instead of stopping, when the tables lack its columns."""


class VariableSpec(ConfigBlock):
    """A covariate or a class label."""

    column: Texts = Field(default=[])
    """Its column, by default the variable's own name. Of several, the first with a value counts."""
    pattern: Pattern | None = None
    """A regular expression. Its first group, or else its match, replaces each value."""
    recode: dict[Text, Text | None] = Field(default={})
    """New values by old value; null makes a value missing. Other values stay."""
    optional: bool = False
    """Leave the variable out, instead of stopping, when the tables lack its column."""


def _normalize_variables(variables: Any) -> Any:
    if isinstance(variables, dict):
        return {name: expand_shorthand("column")(value) or {} for name, value in variables.items()}
    names = to_list(variables)
    return {name: {} for name in names} if all(isinstance(n, Scalar) for n in names) else variables


Variables = Annotated[
    dict[str, VariableSpec],
    BeforeValidator(
        _normalize_variables,
        json_schema_input_type=list[str] | dict[str, str | list[str] | VariableSpec | None],
    ),
]


class Condition(ConfigBlock):
    """What a sample's value must be for the sample to stay. A missing value never passes."""

    values: Texts = Field(default=[])
    """It is one of these."""
    exclude: Texts = Field(default=[])
    """It is none of these."""
    pattern: Pattern | None = None
    """It contains a match of this regular expression, in any letter case."""
    min: float | None = None
    """It is at least this number."""
    max: float | None = None
    """It is at most this number."""

    @model_validator(mode="after")
    def _check_range(self) -> Self:
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("min is above max")
        return self


Conditions = dict[
    str,
    Annotated[
        Condition | None,
        BeforeValidator(
            expand_shorthand("values"),
            json_schema_input_type=Scalar | list[Scalar] | Condition | None,
        ),
    ],
]


class Expectation(ConfigBlock):
    """Counts that show whether a source was read as meant."""

    patients: int | None = None
    """Patients whose main endpoint is known; all patients if the cohort has no endpoint."""
    events: int | None = None
    """Events of the main endpoint."""
    labels: dict[str, dict[Text, int]] = Field(default={})
    """For a class label, the patients in each class."""
    tolerance: float = Field(default=0, ge=0, lt=1)
    """The fraction by which each count may differ."""


def list_endpoint_columns(endpoint: Endpoint) -> list[str]:
    """The columns that an endpoint is read from."""
    return [endpoint.time.column, endpoint.event.column, *endpoint.time.follow_up]
