"""Records out of Kafka, on the event loop.

`driver` is the member of the consumer group, `feed` cuts what it fetches into batches, and
`agents` passes those through Faust. `tail` reads topics outside the group.
"""
