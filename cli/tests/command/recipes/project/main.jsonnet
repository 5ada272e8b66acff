function(env='dev') (import 'app.libsonnet')(env)
