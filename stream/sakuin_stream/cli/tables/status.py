"""A generation and its workers."""

from rich.table import Table

from sakuin_stream.cli.output import out, printable
from sakuin_stream.worker.status import GenerationStatus


def show_generation(generation: GenerationStatus) -> None:
    heading = f"Generation {generation.generation}, model {generation.model}: {generation.role}"
    out.print(heading, style="bold")
    if generation.lag:
        out.print("Lag: " + ", ".join(f"{stage} {lag:,}" for stage, lag in generation.lag.items()))
    table = Table(
        "Worker", "State", f"Shards (of {generation.shards})", "Articles", "Console", box=None
    )
    for worker in generation.workers:
        state = worker.problem or ("ready" if worker.ready else "catching up")
        shards = " ".join(map(str, worker.shards))
        cells = worker.name, state, shards, f"{worker.articles:,}", worker.url or ""
        table.add_row(*map(printable, cells))
    out.print(table if generation.workers else "No workers.")
