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
