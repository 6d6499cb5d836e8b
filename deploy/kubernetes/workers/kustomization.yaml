# One model's workers. Apply it through blue/ or green/, which name the model.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [workers.yaml]
