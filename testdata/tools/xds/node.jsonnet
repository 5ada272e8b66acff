function(node, env='dev') {
  clusters: [{
    name: env + '-' + std.extVar('team'),
    metadata: { filter_metadata: { node: node } },
    [if node.cluster == 'odd' then 'unheard_of']: true,
  }],
}
