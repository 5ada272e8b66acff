local shapes = import 'shapes.libsonnet';
local unused = import 'does_not_exist.libsonnet';
{
  method: shapes.square(3),
  extended: shapes { unit: 'm' }.square(2),
  same_file_by_another_path: (import 'nested/../shapes.libsonnet') == shapes,
  relative_to_the_importer: import 'nested/neighbours.libsonnet',
  cycle_that_ends: (import 'nested/neighbours.libsonnet').back.method,
}
