# The operator and every gateway pod run this image. None is published: build and push yours with
# "make image IMG=REPOSITORY:TAG PUSH=1".
image:
  repository: localhost/outcrop
  # The chart's appVersion when empty.
  tag: ""
  pullPolicy: IfNotPresent

# URL origins, such as http://proxy.egress.svc:8080, that a ModelGateway may name besides Bedrock's own hosts.
# An endpoint receives prompts and signed requests.
allowedEndpoints: []

# The rest is about the operator's pods. Gateway pods take their settings from their ModelGateway.

# One replica leads, and the others stand by.
replicas: 1

resources:
  requests:
    cpu: 50m
    memory: 128Mi
  limits:
    memory: 512Mi

nodeSelector: {}
tolerations: []
