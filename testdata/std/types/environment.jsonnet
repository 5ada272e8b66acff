{
  thisFile: std.endsWith(std.thisFile, 'environment.jsonnet'),
  unknown_native: std.native('not registered'),
  unread_extVar: std.length([std.extVar('not set')]),
  std_is_an_object: [std.type(std), std.objectFields(std), 'map' in std, std['len' + 'gth']('abc')],
  id: std.id('same'),
}
