(import 'cart.libsonnet')(replicas=1)
