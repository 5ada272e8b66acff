// The part of a server's OpenAPI document that describes one custom resource.
local named = { group: 'example.com', version: 'v1', kind: 'Queue' };
function(version, rule='self.size < 10')
  local schemas = { 'com.example.v1.Queue': {
    type: 'object',
    'x-kubernetes-group-version-kind': [named],
    properties: { spec: {
      type: 'object',
      properties: { size: { type: 'integer' } },
      'x-kubernetes-validations': [{ rule: rule }],
    } },
  } };
  { paths: { '/apis/example.com/v1/namespaces/{namespace}/queues': { post: { 'x-kubernetes-group-version-kind': named } } } }
  + if version == '2' then { definitions: schemas } else { components: { schemas: schemas } }
