apiVersion: v1
data:
  env: '{"apiVersion":"tanka.dev/v1alpha1","kind":"Environment","metadata":{"labels":{"tier":"prod","zone":"3"},"name":"environments/static","namespace":"environments/static/main.jsonnet"},"spec":{"apiServer":"https://cluster.example.com:6443","expectVersions":{},"injectLabels":true,"namespace":"shop","resourceDefaults":{"annotations":{"owner":"platform"},"labels":{"app":"default","team":"carts"}}}}'
  found: environment, lib, own vendor, vendor
  lines: |
    one
    two
  long: 'many words many words many words many words many words many words many words
    many words many words many words many words many words '
  native: bonono
  "yes": "no"
kind: ConfigMap
metadata:
  annotations:
    owner: platform
  labels:
    app: default
    tanka.dev/environment: 186ab73ed8ae37a23b8ea5554050267477c9b5676e49e1e4
    team: carts
  name: settings
  namespace: shop
