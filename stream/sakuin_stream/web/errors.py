"""Requests that cannot be served."""

from http import HTTPStatus

from sakuin.errors import SakuinError


class RequestError(SakuinError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = HTTPStatus(status)
