apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../workers]
nameSuffix: -blue
labels:
  - pairs: {app.kubernetes.io/instance: blue}
    includeSelectors: true
configMapGenerator:
  - name: sakuin-model
    literals: [SAKUIN_MODEL=/models/first]
