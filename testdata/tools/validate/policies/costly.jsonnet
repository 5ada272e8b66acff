local loops = std.foldl(function(inner, name) '[0,1,2,3,4,5,6,7,8,9].all(%s, %s)' % [name, inner], std.stringChars('abcdefghijkl'), 'true');
(import '../lib/policy.libsonnet')('costly', [loops])
