apiVersion: v1
kind: Pod
metadata:
  name: NAME
  labels: {app.kubernetes.io/name: NAME}
spec:
  terminationGracePeriodSeconds: 1
  securityContext:
    runAsNonRoot: true
    seccompProfile: {type: RuntimeDefault}
  containers:
  - name: simulator
    image: IMAGE
    imagePullPolicy: IfNotPresent
    args: [simulate, --listen, ":9400"]
    resources: RESOURCES
    readinessProbe:
      httpGet: {path: /healthz, port: 9400}
      periodSeconds: 1
      timeoutSeconds: 5
    securityContext:
      allowPrivilegeEscalation: false
      capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: NAME
spec:
  selector: {app.kubernetes.io/name: NAME}
  ports:
  - port: 9400
