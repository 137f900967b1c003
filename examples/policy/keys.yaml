# Replace this with the output of "outcrop key new ci --gateway main". It holds only a hash, so it can be committed.
apiVersion: outcrop.dev/v1alpha1
kind: ClientKey
metadata:
  name: ci
spec:
  gatewayRef:
    name: main
  sha256: "50cea1d6a8855fd2f441c7e8e7816108700124067e5e2497b7a6d2eeb40d39ba"
