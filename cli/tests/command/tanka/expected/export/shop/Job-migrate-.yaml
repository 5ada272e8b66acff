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
