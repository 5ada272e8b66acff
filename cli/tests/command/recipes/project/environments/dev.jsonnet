(import 'app.libsonnet')('dev')
