(import 'cart.libsonnet')(replicas=3)
