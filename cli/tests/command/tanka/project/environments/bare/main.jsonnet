(import 'kube.libsonnet').object('ConfigMap', 'only')
