apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [settings.yaml, models.yaml, console.yaml, retrain.yaml]
