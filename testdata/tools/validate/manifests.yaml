# The shop's front door.
apiVersion: v1
kind: Service
metadata:
  name: cart
spec:
  ports:
    - port: 80
      protocol: tcp
---
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
    data:
      greeting: "grüß dich"
      debug: yes
  - apiVersion: extensions/v1beta1
    kind: Ingress
    metadata:
      name: shop
