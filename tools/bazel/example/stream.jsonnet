local app = import 'app.libsonnet';

std.flatMap(function(name) std.objectValues(app(name)), ['web', 'api'])
