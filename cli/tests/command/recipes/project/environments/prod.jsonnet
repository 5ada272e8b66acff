(import 'app.libsonnet')('prod')
