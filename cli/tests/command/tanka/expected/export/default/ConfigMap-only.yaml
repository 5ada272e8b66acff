apiVersion: v1
kind: ConfigMap
metadata:
  name: only
  namespace: default
