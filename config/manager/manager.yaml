apiVersion: apps/v1
kind: Deployment
metadata:
  name: outcrop-operator
spec:
  replicas: 1
  template:
    spec:
      serviceAccountName: outcrop-operator
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: operator
        image: localhost/outcrop:dev
        imagePullPolicy: IfNotPresent
        args:
        - operator
        - --gateway-image=$(GATEWAY_IMAGE)
        - --gateway-image-pull-policy=IfNotPresent
        env:
        - name: GATEWAY_IMAGE
          value: localhost/outcrop:dev
        ports:
        - {name: metrics, containerPort: 8080}
        - {name: health, containerPort: 8081}
        livenessProbe:
          httpGet: {path: /healthz, port: health}
          initialDelaySeconds: 15
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /readyz, port: health}
          periodSeconds: 5
          timeoutSeconds: 3
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
        resources:
          requests: {cpu: 50m, memory: 128Mi}
          limits: {memory: 512Mi}
