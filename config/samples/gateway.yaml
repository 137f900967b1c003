apiVersion: outcrop.dev/v1alpha1
kind: ModelGateway
metadata:
  name: main
spec:
  region: us-east-1
  replicas: 2
  # A further region and identity, for targets that name it.
  backends:
  - name: west
    region: us-west-2
    roleARN: arn:aws:iam::111122223333:role/bedrock
