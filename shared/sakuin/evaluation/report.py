"""An evaluation as one HTML page, which loads nothing and runs no script."""

import jinja2

from sakuin.evaluation import plots, wording
from sakuin.evaluation.results import Evaluation


def to_html(evaluation: Evaluation) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["as"] = format
    templates.globals |= {"plots": plots, "wording": wording}
    return templates.get_template("report.html").render(evaluation=evaluation)
