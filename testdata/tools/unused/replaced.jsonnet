{ values:: { grafana: { replicas: 9 } } }
+ (import 'stack.libsonnet')
+ { values+:: { prometheus+: { replicas: 3 } } }
+ { values+:: { prometheus+: { replicas: 4 } } }
