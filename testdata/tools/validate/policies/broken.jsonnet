local policy = import '../lib/policy.libsonnet';
[
  policy('syntax', ['object.spec.replicas <']),
  policy('types', ['true', 'size(object.metadata.name) + "s" == 1']),
  policy('misspelt', ['true'], spec={ failurPolicy: 'Ignore' }),
]
