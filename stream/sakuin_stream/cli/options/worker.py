"""The options of a command that runs a worker."""

import gc
import hashlib
import os
import re
import signal
import socket
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sakuin.errors import ConfigError
from sakuin_stream.cli.options.common import AsOf, Reading, parse_duration
from sakuin_stream.cli.options.listing import Ranking
from sakuin_stream.kafka.cluster import Cluster

if TYPE_CHECKING:
    from sakuin_stream.worker.config import Takeover

STATE = typer.Option(metavar="DIR", help="This worker's own folder. It can be rebuilt from Kafka.")


def _duration(text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(parser=parse_duration, metavar="TIME", help=text)
    return option


@dataclass(frozen=True)
class Serving:
    web: Annotated[
        str | None,
        typer.Option(
            metavar="HOST:PORT|off",
            help="Where the console, API and probes listen.",
            show_default="127.0.0.1:6066, or a free port if that is taken",
        ),
    ] = None
    advertise: Annotated[
        str | None,
        typer.Option(metavar="URL", help="How other workers reach this one, if not by --web."),
    ] = None
    token_file: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Holds the console's token. Or set SAKUIN_TOKEN.",
            show_default="one is made, in the state folder",
        ),
    ] = None
    name: Annotated[
        str | None,
        typer.Option(
            help="Unique among the workers, and the same after a restart.",
            show_default="from the host's name and --state",
        ),
    ] = None
    as_of: AsOf = None
    accept_gaps: Annotated[
        bool, typer.Option("--accept-gaps", help="Go on although Kafka has deleted unread input.")
    ] = False
    session_timeout: Annotated[
        timedelta | None, _duration("How long the other workers wait for a silent one.")
    ] = "10s"  # type: ignore[assignment]  # Typer parses defaults too
    stall_timeout: Annotated[
        timedelta | None, _duration("How long /healthz bears with no progress.")
    ] = "2m"  # type: ignore[assignment]

    def run(
        self,
        cluster: Cluster,
        model: Path,
        state: Path,
        ranking: Ranking,
        reading: Reading,
        takeover: Takeover,
    ) -> None:
        """Be a worker until stopped."""
        signal.signal(signal.SIGTERM, lambda *_: os._exit(0))  # nothing is open yet
        gc.set_threshold(500_000)  # imports and the model make many objects, and little garbage
        from sakuin.model import Model
        from sakuin_stream.worker.config import WorkerConfig
        from sakuin_stream.worker.main import run_worker

        if not (self.session_timeout and self.stall_timeout):
            raise ConfigError("--session-timeout and --stall-timeout cannot be off.")
        if self.advertise and not re.fullmatch(r"https?://[^/@\s]+/?", self.advertise):
            raise ConfigError("--advertise takes a URL such as http://10.0.0.5:6066.")
        config = WorkerConfig(
            cluster=cluster,
            state=state,
            name=self._name(state),
            settings=ranking.settings(),
            reading=reading.options(),
            as_of=reading.time(self.as_of),
            takeover=takeover,
            accept_gaps=self.accept_gaps,
            web=self.web,
            token=self._token(),
            advertise=self.advertise,
            session_timeout=self.session_timeout.total_seconds(),
            stall_timeout=self.stall_timeout.total_seconds(),
        )
        run_worker(config, Model.load(model))

    def _name(self, state: Path) -> str:
        if self.name is None:
            place = hashlib.sha256(os.fsencode(state.resolve())).hexdigest()[:8]
            return re.sub(r"[^\w.-]", "-", f"{socket.gethostname()}-{place}", flags=re.ASCII)
        if not re.fullmatch(r"\w[\w.-]{0,199}", self.name, re.ASCII):
            raise ConfigError("--name takes up to 200 ASCII letters, digits, '.', '_' and '-'.")
        return self.name

    def _token(self) -> str | None:
        """No option takes the token itself: any user of a machine can read its command lines."""
        if self.token_file:
            token = self.token_file.read_text("utf-8-sig", errors="replace").strip()
        elif not (token := os.environ.get("SAKUIN_TOKEN", "").strip()):
            return None
        if not re.fullmatch(r"[!-~]+", token):
            raise ConfigError("The token must be ASCII letters, digits and signs, with no space.")
        return token
