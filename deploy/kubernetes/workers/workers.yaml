apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: sakuin
spec:
  replicas: 2  # at most SAKUIN_PARTITIONS
  serviceName: sakuin
  podManagementPolicy: Parallel
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: sakuin
      app.kubernetes.io/component: worker
  template:
    metadata:
      labels: *labels
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "6066"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false  # they would set SAKUIN_PORT and the like
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: sakuin:0.2.0
          args:
            - worker
            - --state=/state
            - --name=$(POD_NAME)
            - --web=0.0.0.0:6066
            - --advertise=http://$(POD_IP):6066
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
          envFrom:
            - configMapRef: {name: sakuin}
            - configMapRef: {name: sakuin-model}
            - secretRef: {name: sakuin}
          ports:
            - {name: web, containerPort: 6066}
          startupProbe:
            httpGet: {path: /healthz, port: web}
            periodSeconds: 2
            failureThreshold: 90
          # This measures progress, so it stays healthy through a long rebuild.
          livenessProbe:
            httpGet: {path: /healthz, port: web}
            periodSeconds: 15
            timeoutSeconds: 5
            failureThreshold: 4
          readinessProbe:
            httpGet: {path: /readyz, port: web}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 3Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: state, mountPath: /state}
            - {name: models, mountPath: /models, readOnly: true}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - name: models
          persistentVolumeClaim: {claimName: sakuin-models, readOnly: true}
        - name: scratch
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sakuin
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: sakuin
      app.kubernetes.io/component: worker
