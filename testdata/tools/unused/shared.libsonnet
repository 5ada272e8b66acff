(import 'stack.libsonnet') + { values+:: { grafana+: { imgae: 'ours' }, forOtherPrograms: 1 } }
