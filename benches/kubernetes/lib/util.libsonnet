{
  array(value):: if std.isArray(value) then value else [value],

  // 'maxOpenConnections' becomes 'MAX_OPEN_CONNECTIONS'.
  constantCase(name)::
    local isUpper(c) = c >= 'A' && c <= 'Z';
    std.asciiUpper(std.join('', [
      if c == '-' then '_' else if isUpper(c) then '_' + c else c
      for c in std.stringChars(name)
    ])),

  title(name)::
    std.join(' ', [std.asciiUpper(word[0]) + word[1:] for word in std.split(name, '-')]),

  flags(settings)::
    ['--%s=%s' % [name, settings[name]] for name in std.objectFields(settings) if settings[name] != null],

  scaleQuantity(quantity, factor)::
    local digits = std.rstripChars(quantity, 'mMGi');
    '%d%s' % [std.ceil(std.parseInt(digits) * factor), quantity[std.length(digits):]],

  selector(labels)::
    std.join(', ', ['%s="%s"' % [name, labels[name]] for name in std.objectFields(labels)]),

  // The Kubernetes objects at any depth of a tree.
  manifests(tree)::
    if std.objectHas(tree, 'kind') then [tree]
    else std.flatMap($.manifests, std.objectValues(tree)),

  byFileName(tree):: {
    ['%s-%s.yaml' % [std.asciiLower(manifest.kind), manifest.metadata.name]]: manifest
    for manifest in $.manifests(tree)
  },
}
