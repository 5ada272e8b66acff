apiVersion: v1
kind: Namespace
metadata:
  annotations:
    owner: platform
  labels:
    app: default
    tanka.dev/environment: 186ab73ed8ae37a23b8ea5554050267477c9b5676e49e1e4
    team: carts
  name: shop
---
apiVersion: v1
kind: Secret
metadata:
  annotations:
    owner: platform
  labels:
    app: default
    tanka.dev/environment: 186ab73ed8ae37a23b8ea5554050267477c9b5676e49e1e4
    team: carts
  name: a<b>&c
  namespace: shop
---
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
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  annotations:
    owner: platform
  labels:
    app: default
    tanka.dev/environment: 186ab73ed8ae37a23b8ea5554050267477c9b5676e49e1e4
    team: carts
  name: system:reader/all
  namespace: shop
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    owner: platform
  labels:
    app: default
    tanka.dev/environment: 186ab73ed8ae37a23b8ea5554050267477c9b5676e49e1e4
    team: carts
  name: cart
  namespace: other
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    owner: platform
  labels:
    app: cart
    tanka.dev/environment: 186ab73ed8ae37a23b8ea5554050267477c9b5676e49e1e4
    team: carts
  name: cart
  namespace: shop
spec:
  empty:
  - {}
  - []
  half: 0.5
  large: 1e+06
  larger: 1.23456789e+09
  none: null
  replicas: 3
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    owner: platform
  generateName: migrate-
  labels:
    app: default
    tanka.dev/environment: 186ab73ed8ae37a23b8ea5554050267477c9b5676e49e1e4
    team: carts
  namespace: shop
---
apiVersion: example.com/v1
kind: Issuer
metadata:
  annotations:
    owner: platform
    tanka.dev/namespaced: "false"
  labels:
    app: default
    tanka.dev/environment: 186ab73ed8ae37a23b8ea5554050267477c9b5676e49e1e4
    team: carts
  name: global
