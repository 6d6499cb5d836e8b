"""Finding and changing the topics that a worker writes, as an operator could."""

from contextlib import contextmanager

from kafka.admin import ConfigResource, ConfigResourceType

from sakuin_stream.kafka import admin_client
from sakuin_stream.kafka.admin import topic_setting


def written_topics(cluster, ending):
    with admin_client(cluster.connection) as admin:
        names = [name for name in admin.list_topics() if name != cluster.topics.articles]
    return [n for n in names if n.startswith(cluster.topics.named("")) and n.endswith(ending)]


@contextmanager
def configure(cluster, ending, settings):
    (topic,) = written_topics(cluster, ending)
    with admin_client(cluster.connection) as admin:

        def alter(values):
            values = {name: str(value) for name, value in values.items()}
            admin.alter_configs([ConfigResource(ConfigResourceType.TOPIC, topic, values)])

        before = {name: topic_setting(admin, name, [topic])[topic] for name in settings}
        alter(settings)
        yield topic
        alter(before)
