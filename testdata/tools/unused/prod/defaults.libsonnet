{ values+:: { grafana+: { replicas: 3 } }, forgotten:: 1 }
