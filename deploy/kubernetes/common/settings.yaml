# Every Sakuin option can be set here. Passwords and SAKUIN_TOKEN go in the Secret `sakuin`.
apiVersion: v1
kind: ConfigMap
metadata:
  name: sakuin
data:
  SAKUIN_BROKER: kafka:9092
  SAKUIN_PARTITIONS: "4"
  SAKUIN_REPLICATION: "3"
  # SAKUIN_TLS: "true"
  # SAKUIN_SASL_MECHANISM: SCRAM-SHA-512
  # SAKUIN_SASL_USERNAME: sakuin
