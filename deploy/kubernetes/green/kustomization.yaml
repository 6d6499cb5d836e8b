apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../workers]
nameSuffix: -green
labels:
  - pairs: {app.kubernetes.io/instance: green}
    includeSelectors: true
configMapGenerator:
  - name: sakuin-model
    literals: [SAKUIN_MODEL=/models/second]
