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
