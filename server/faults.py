"""Turns whatever a route raises into a refusal that a family can read."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from calibration.result import CalibrationError
from rules.play import Refusal
from server.files import InputError
from server.referee.orders import Forbidden
from server.store import StoreError
from server.wire import Refused
from vision.sources import SourceError

OWN_WORDS: dict[type[Exception], tuple[int, str]] = {
    InputError: (422, "bad-input"),
    CalibrationError: (422, "no-table"),
    SourceError: (422, "no-camera"),
    StoreError: (507, "not-saved"),
}
OUR_FAULT = "Something went wrong in Studsight. Your game is saved. The laptop's window says more."
UNITS = {"mm": " mm", "deg": "°", "studs": " studs", "px": " pixels"}
# By pydantic's name for a fault. Each ends a sentence that opens with the field's name.
CURES = {
    "missing": "must be given",
    "extra_forbidden": "can't be given here",
    "json_invalid": "must be JSON",
    "greater_than": "must be more than {gt}{unit}",
    "greater_than_equal": "must be at least {ge}{unit}",
    "less_than": "must be less than {lt}{unit}",
    "less_than_equal": "must be at most {le}{unit}",
    "string_too_short": "can't be empty",
    "string_too_long": "can have at most {max_length} letters",
    "too_short": "must have at least {min_length}",
    "too_long": "can have at most {max_length}",
    "literal_error": "must be {expected}",
    "enum": "must be {expected}",
    "finite_number": "must be a number",
}
KINDS = {
    "int": "a whole number",
    "float": "a number",
    "bool": "yes or no",
    "string": "text",
    "list": "a list",
    "tuple": "a list",
}


def explain_faults(app: FastAPI) -> None:
    known = (Refusal, RequestValidationError, ValidationError, HTTPException, *OWN_WORDS)
    for kind in (*known, Exception):
        app.add_exception_handler(kind, _explain)


def _explain(_: Request, error: Exception) -> JSONResponse:
    status, name, words = _refusal_for(error)
    may_overrule = isinstance(error, Refusal) and error.may_overrule
    refused = Refused(name=name, words=words.encode(errors="replace").decode(), may_overrule=may_overrule)
    headers = dict(error.headers or {}) if isinstance(error, HTTPException) else {}
    if status == 500:
        headers["Connection"] = "close"  # the web server is about to, and the next request must not use it
    return JSONResponse(refused.model_dump(), status, headers)


def _refusal_for(error: Exception) -> tuple[int, str, str]:
    """The status, the name and the words."""
    match error:
        case Refusal():
            return 403 if isinstance(error, Forbidden) else 409, error.name, error.words
        case RequestValidationError():
            fault = error.errors()[0]
            return 422, "bad-request", in_plain_words({**fault, "loc": fault["loc"][1:]})
        case ValidationError():  # a route put together something that is over a limit
            return 422, "bad-request", in_plain_words(error.errors()[0])
        case HTTPException():
            return error.status_code, "bad-request", error.detail
    for kind, (status, name) in OWN_WORDS.items():
        if isinstance(error, kind):
            return status, name, str(error)
    return 500, "our-fault", OUR_FAULT  # the web server then logs it


def in_plain_words(fault: Mapping[str, Any]) -> str:
    """ "The size must be at least 100 mm.", for pydantic's "size_mm.0: Input should be greater than..."."""
    # A union's branches appear among the keys, as "constrained-int" or "list[...]".
    keys = [step for step in fault["loc"] if isinstance(step, str) and re.fullmatch(r"[A-Za-z_]\w*", step)]
    *words, last = (keys[-1] if keys else "request")[:40].split("_")
    unit = UNITS.get(last, "") if words else ""
    subject = " ".join(words if unit else [*words, last])
    if fault["type"] == "value_error":  # raised by one of our own checks
        return str(fault["ctx"]["error"]).rstrip(".") + "."
    kind = KINDS.get(fault["type"].split("_")[0])
    cure = CURES.get(fault["type"]) or (f"must be {kind}" if kind else "is not of the right kind")
    limits = {
        key: f"{n:,}".removesuffix(".0") if isinstance(n, int | float) else n
        for key, n in fault.get("ctx", {}).items()
    }
    return f"The {subject} {cure.format(unit=unit, **limits)}."
