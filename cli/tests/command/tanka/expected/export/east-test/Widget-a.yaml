apiVersion: example.com/v1
kind: Widget
metadata:
  name: a
  namespace: z-east-test
