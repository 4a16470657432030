"""The report and the drawings. Their templates escape all text."""

import functools
from typing import Any

import jinja2


@functools.cache
def template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = _number
    return environment.get_template(name)


def _number(value: Any, form: str = ".2f") -> str:
    return format(value, form) if isinstance(value, int | float) else "–"
