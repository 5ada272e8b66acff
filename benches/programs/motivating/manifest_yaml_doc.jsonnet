// 20,001 small documents: slow wherever std.manifestYamlDoc is written in Jsonnet.
[
  std.manifestYamlDoc({ spec: { template: { replicas: i } } }, quote_keys=false)
  for i in std.range(0, 20000)
]
