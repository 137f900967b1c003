apiVersion: v1
kind: Pod
metadata:
  name: bedrock
  labels: {app.kubernetes.io/name: bedrock}
spec:
  terminationGracePeriodSeconds: 1
  securityContext:
    runAsNonRoot: true
    seccompProfile: {type: RuntimeDefault}
  containers:
  - name: simulator
    image: OUTCROP_IMAGE
    imagePullPolicy: IfNotPresent
    args: [simulate, --listen, ":9400"]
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
  name: bedrock
spec:
  selector: {app.kubernetes.io/name: bedrock}
  ports:
  - port: 9400
