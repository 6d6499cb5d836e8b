"""A plain HTTP client for one worker, and a cluster that holds some of the sample."""

import http.client
import uuid
from dataclasses import dataclass
from urllib.parse import quote, urlencode, urlsplit

import orjson

from sakuin_stream.kafka import Cluster, Topics, send


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    content: bytes

    @property
    def json(self):
        return orjson.loads(self.content)

    @property
    def ids(self):
        return [item["id"] for item in self.json["items"]]


class Client:
    def __init__(self, worker):
        self.address, self.token = urlsplit(worker.url).netloc, worker.token

    def request(self, method, *path, body=None, headers=None, **query):
        target = "/" + "/".join(quote(part, safe="") for part in path) + "?" + urlencode(query)
        connection = http.client.HTTPConnection(self.address, timeout=60)
        content = body if body is None or isinstance(body, bytes) else orjson.dumps(body)
        connection.request(method, target, content, headers or {})
        with connection.getresponse() as response:
            reply = Reply(response.status, response.headers, response.read())
        connection.close()
        return reply

    def get(self, *path, **options):
        return self.request("GET", "api", *path, **options)

    def write(self, method, *path, headers=None, **body):
        headers = {"Authorization": f"Bearer {self.token}"} | (headers or {})
        return self.request(method, "api", *path, body=body, headers=headers)


def cluster_with(connection, articles):
    cluster = Cluster(connection, Topics(f"web-{uuid.uuid4().hex[:8]}"), partitions=2)
    cluster.ensure()
    send(cluster, articles=articles)
    return cluster
