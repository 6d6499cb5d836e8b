# Training writes here and every worker reads, so the storage class must offer ReadWriteMany.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: sakuin-models
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 20Gi}
