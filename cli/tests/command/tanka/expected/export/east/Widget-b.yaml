apiVersion: example.com/v1
kind: Widget
metadata:
  labels:
    tanka.dev/environment: 500814a38620994a9355904b022b5771f0c2443e51da1e35
  name: b
  namespace: east
