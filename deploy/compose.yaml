# Apache Kafka and one worker on one machine. See docs/deployment.md.
name: sakuin

x-sakuin: &sakuin
  image: sakuin:0.2.0
  build: {context: .., dockerfile: deploy/Dockerfile}
  depends_on:
    kafka: {condition: service_healthy}
  environment:
    SAKUIN_BROKER: kafka:19092
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INTERNAL://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LOG_RETENTION_MS: -1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "localhost:19092", --list]
      interval: 30s
      timeout: 20s
      start_period: 2m
      start_interval: 2s

  worker:
    <<: *sakuin
    command:
      - worker
      - --model=/models/${MODEL:-first}
      - --state=/state
      - --name=worker
      - --web=0.0.0.0:6066
    restart: unless-stopped
    stop_grace_period: 1m
    ports: ["127.0.0.1:6066:6066"]
    volumes: ["models:/models:ro", "state:/state"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:6066/healthz")
      interval: 30s
      start_period: 1m

  # Any other command: docker compose run --rm sakuin listings
  sakuin:
    <<: *sakuin
    profiles: [tools]
    working_dir: /data
    volumes: ["models:/models", "${DATA:-./data}:/data:ro"]

volumes:
  kafka:
  models:
  state:
