"""Templates of pages and drawings, which escape all text."""

import functools
from typing import Any

import jinja2
from markupsafe import escape


@functools.cache
def template(name: str, package: str = __package__) -> jinja2.Template:
    """A file in the `templates` folder of `package`. It may include those that draw trees."""
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(p) for p in (package, __package__)]),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = _number
    # Escaping all values takes most of a large page's time, so its inner loops escape only text.
    environment.filters["escaped"] = functools.lru_cache(2**15)(lambda text: str(escape(text)))
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment.get_template(name)


def _number(value: Any, form: str = ".2f") -> str:
    return format(value, form) if isinstance(value, int | float) else "–"
