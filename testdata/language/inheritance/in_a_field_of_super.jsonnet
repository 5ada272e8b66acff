// go-jsonnet rejects this without parentheses, but the specification allows it.
{ labels:: { app: 'web' } } + { dotted: 'app' in super.labels, indexed: 'tier' in super['labels'] }
