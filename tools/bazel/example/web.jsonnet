local app = import 'app.libsonnet';

function(replicas) app('web', replicas).deployment
