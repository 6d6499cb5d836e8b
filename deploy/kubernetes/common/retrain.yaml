# Trains a model from the topics, and logs what it would change. It publishes nothing.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: sakuin-retrain
spec:
  schedule: "0 3 * * 0"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 1
      activeDeadlineSeconds: 43200
      template:
        metadata:
          labels:
            app.kubernetes.io/name: sakuin
            app.kubernetes.io/component: retrain
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false  # they would set SAKUIN_PORT and the like
          securityContext:
            runAsNonRoot: true
            fsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          initContainers:
            - &step
              name: train
              image: sakuin:0.2.0
              args: [train, "--out=/models/$(JOB)"]
              env:
                - name: JOB
                  valueFrom:
                    fieldRef: {fieldPath: "metadata.labels['batch.kubernetes.io/job-name']"}
              envFrom:
                - configMapRef: {name: sakuin}
                - secretRef: {name: sakuin}
              resources:
                requests: {cpu: "2", memory: 4Gi}
                limits: {memory: 8Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: models, mountPath: /models}
                - {name: scratch, mountPath: /tmp}
          containers:
            - <<: *step
              name: diff
              args: [diff, "--model=/models/$(JOB)", --depth=10]
          volumes:
            - name: models
              persistentVolumeClaim: {claimName: sakuin-models}
            - name: scratch
              emptyDir: {}
