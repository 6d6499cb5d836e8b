"""The command line, run in this process."""

from typer.testing import CliRunner

from sakuin_stream.cli import app


def run(*arguments, fails=False, **options):
    """An exception that would show a traceback fails the test."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)
    assert bool(result.exit_code) == fails, result.output
    return result
