local checks = import 'vendor/checks.libsonnet';
{ replicas: checks.positive(0) }
