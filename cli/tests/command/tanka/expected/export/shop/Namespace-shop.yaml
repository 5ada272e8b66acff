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
