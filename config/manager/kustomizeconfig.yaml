# Makes an overlay's "images:" entry change the gateways' image along with the operator's.
images:
- kind: Deployment
  path: spec/template/spec/containers[]/env[]/value
