local service = import 'service.libsonnet';
{ web: service.new(-1) }
