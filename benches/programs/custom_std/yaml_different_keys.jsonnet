// 20,001 small documents that share no key, so that no work on one key serves another document.
[
  std.manifestYamlDoc({ ['spec' + i]: { ['template' + i]: { ['replicas' + i]: i } } }, quote_keys=false)
  for i in std.range(0, 20000)
]
