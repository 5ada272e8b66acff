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
