(import '../lib/policy.libsonnet')('leaky', [
  { expression: 'false', messageExpression: '"it is " + string(object.data.password)', message: 'no passwords' },
  { expression: 'false', messageExpression: '"the name is " + string(object.metadata.name)' },
  '{"a": true}[string(object.data.password)]',
])
