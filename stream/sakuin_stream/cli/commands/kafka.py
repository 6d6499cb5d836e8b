import signal
from pathlib import Path
from typing import Annotated

import typer


def kafka(
    port: Annotated[
        int,
        typer.Option(
            help="The port on 127.0.0.1; 0 picks a free one.", metavar="N", min=0, max=65535
        ),
    ] = 9092,
    data: Annotated[
        Path | None,
        typer.Option(
            help="Where the topics are kept.",
            metavar="DIR",
            show_default="kafka-PORT in your user data folder",
        ),
    ] = None,
) -> None:
    """Run a local Apache Kafka until stopped. Its topics are kept for the next run."""
    import platformdirs

    from sakuin_stream.kafka import BrokerError, LocalKafka
    from sakuin_stream.kafka.jars import KAFKA_VERSION, cache_folder, missing_jars

    if missing_jars():
        typer.echo(f"Fetching Apache Kafka {KAFKA_VERSION}, once, into {cache_folder()}", err=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder = data or platformdirs.user_data_path("sakuin") / f"kafka-{port}"
    try:
        with LocalKafka(port, folder) as broker:
            typer.echo(f"Apache Kafka {KAFKA_VERSION} is ready on {broker.address}")
            typer.echo(f"Its data is in {broker.data}. Ctrl-C stops it.", err=True)
            broker.wait()
            raise BrokerError(f"The local Kafka stopped by itself. Its log is {broker.log}.")
    except KeyboardInterrupt:
        typer.echo("Kafka has stopped.", err=True)
