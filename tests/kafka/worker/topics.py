"""Finding and changing topics, as an operator could."""

import fnmatch
from contextlib import contextmanager

from kafka.admin import ConfigResource, ConfigResourceType

from sakuin_stream.kafka import admin_client
from sakuin_stream.kafka.admin import topic_setting


def find_topics(cluster, pattern):
    with admin_client(cluster.connection) as admin:
        return fnmatch.filter(admin.list_topics(), cluster.topics.named(pattern))


@contextmanager
def configure(cluster, pattern, settings):
    (topic,) = find_topics(cluster, pattern)
    with admin_client(cluster.connection) as admin:

        def alter(values):
            values = {name: str(value) for name, value in values.items()}
            admin.alter_configs([ConfigResource(ConfigResourceType.TOPIC, topic, values)])

        before = {name: topic_setting(admin, name, [topic])[topic] for name in settings}
        alter(settings)
        yield topic
        alter(before)
