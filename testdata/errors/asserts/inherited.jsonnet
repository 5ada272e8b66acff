local base = { assert self.replicas > 0 : 'replicas must be positive', replicas: 1 };
{ web: base { replicas: 0 } }
