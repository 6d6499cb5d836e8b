apiVersion: v1
kind: Service
metadata:
  name: sakuin
spec:
  selector:
    app.kubernetes.io/name: sakuin
    app.kubernetes.io/component: worker
  ports:
    - {name: web, port: 6066, targetPort: web}
