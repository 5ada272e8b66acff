apiVersion: example.com/v1
kind: Gadget
metadata:
  name: web
  namespace: east-test
spec:
  version: "1"
