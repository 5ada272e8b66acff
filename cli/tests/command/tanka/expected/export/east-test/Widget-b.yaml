apiVersion: example.com/v1
kind: Widget
metadata:
  name: b
  namespace: east-test
