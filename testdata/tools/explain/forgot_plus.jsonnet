local base = { spec: { replicas: 1, paused: false }, debug:: false };
base { spec+: { replicas: 5 } } { spec: { replicas: 2 }, debug: true }
