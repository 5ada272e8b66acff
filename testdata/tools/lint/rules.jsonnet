local app = import 'app.libsonnet';
local helpers = import 'lib/helpers.libsonnet';
local settings = importstr 'settings.yaml';
local step(n) = n + 1;
local spare = step(1);
local name = name + '-prod';
local even = !odd, odd = !even;
{
  count: std.lenght([name, even, settings]),
  web: app.new('web', replcias=2),
  db:: app.new(replicas=3),
  proxy(size=size):: app.new('proxy').withPort(80, size),
  parts: std.split('a,b', ',', str='c'),
}
