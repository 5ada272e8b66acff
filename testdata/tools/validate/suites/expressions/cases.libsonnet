{
  // These are true of the pod in objects.jsonnet.
  holding: std.split(std.rstripChars(|||
    7 / 2 == 3 && -7 % 3 == -1 && 7u - 2u == 5u && 1.0 / 0.0 > 1e308
    1 < 1.5 && 2u > 1 && dyn(1) == 1.0 && dyn(1u) in [1, 2]
    -9223372036854775808 < 0 && 0xff == 255
    'a' + "b" + '''c''' + r'\n' == 'abc\\n' && b'\xff' + b'a' == b'\377a'
    int('12') == 12 && int(2.9) == 2 && double('1e3') == 1000.0 && string(1e21) == '1e+21' && bool('T' == 'T')
    type(1) == int && type(object) == map && type(oldObject) == null_type && type(type(1)) == type
    (1 / 0 == 1 || true) && !(1 / 0 == 1 && false) && [0, 1].exists(n, 1 / n == 1)
    [1, 2, 3].map(n, n > 1, n * n) == [4, 9] && [1, 2, 3].filter(n, n != 2) == [1, 3]
    [1, 2, 2].exists_one(n, n == 1) && ![1, 2, 2].exists_one(n, n == 2)
    object.metadata.labels.all(key, value, key != value) && ['a', 'b'].transformList(i, v, string(i) + v) == ['0a', '1b']
    {'a': 1}.transformMap(k, v, v + 1) == {'a': 2} && ['a'].transformMapEntry(i, v, {v: i}) == {'a': 0}
    has(object.metadata.labels.app) && !has(object.spec.hostNetwork) && 'tier' in object.metadata.labels
    object.?spec.?nodeName.orValue('none') == 'none' && object.spec.containers[?0].?name == optional.of('app')
    optional.ofNonZeroValue('').or(optional.of('b')).optMap(s, s + s).value() == 'bb' && [?optional.none(), 1] == [1]
    [1, 2].first().value() == 1 && !{'a': 1}[?'b'].hasValue() && optional.unwrap([optional.of(1), optional.none()]) == [1]
    size('grüß') == 4 && 'grüß'.charAt(2) == 'ü' && 'grüß'.substring(2) == 'üß' && 'grüß'.upperAscii() == 'GRüß'
    'banana'.indexOf('an', 2) == 3 && 'banana'.lastIndexOf('a') == 5 && 'banana'.replace('a', 'o', 2) == 'bonona'
    'a,b,,c'.split(',') == ['a', 'b', '', 'c'] && 'a,b,c'.split(',', 2) == ['a', 'b,c'] && ['a', 'b'].join('-') == 'a-b'
    ' a\t'.trim() == 'a' && strings.quote('a"\n') == '"a\\"\\n"'
    '%s %d %.2f %x %b'.format(['a', 1, 1234.5, 255, 5]) == 'a 1 1,234.50 ff 101' && '%s'.format([['a']]) == '["a"]'
    'app:1.0'.matches(':[0-9.]+$') && 'a1b22'.find('[0-9]+') == '1' && 'a1b22'.findAll('[0-9]+') == ['1', '22']
    [1, 2, 3].isSorted() && [3, 1].min() == 1 && ['a', 'b'].max() == 'b' && [1.5, 2.0].sum() == 3.5 && [4, 5].indexOf(5) == 1
    sets.contains([1, 2], [2]) && sets.equivalent([1, 1], [1]) && !sets.intersects(['a'], ['b'])
    quantity('1Gi') == quantity('1024Mi') && quantity('500m').isLessThan(quantity('1')) && !isQuantity('1GB')
    quantity('1k').add(24).asInteger() == 1024 && quantity('1.5').asApproximateFloat() == 1.5 && !quantity('1m').isInteger()
    url('https://example.com:8443/a b?x=1&x=2').getQuery()['x'] == ['1', '2'] && url('https://[::1]/').getHostname() == '::1'
    url('https://example.com/a b').getEscapedPath() == '/a%20b' && isURL('/path') && !isURL('path')
    ip('::1').isLoopback() && ip('10.0.0.1').family() == 4 && !isIP('010.0.0.1') && !ip.isCanonical('2001:DB8::1')
    cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16') && string(cidr('10.0.0.9/24').masked()) == '10.0.0.0/24'
    semver('1.2.3-rc.1').isLessThan(semver('1.2.3')) && semver('v1.2', true).minor() == 2 && !isSemver('1.2')
    format.dns1123Label().validate('a.b').hasValue() && !format.named('labelValue').value().validate('A').hasValue()
    timestamp('2024-02-29T23:30:00Z').getDayOfWeek('+02:00') == 5 && timestamp('2024-03-01T00:00:00Z').getDayOfYear() == 60
    timestamp('2024-03-01T00:00:00Z') - timestamp('2024-02-28T00:00:00Z') == duration('48h') && string(duration('1m')) == '60s'
    request.operation == 'CREATE' && request.resource.resource == 'pods' && request.name == object.metadata.name
    namespaceObject.metadata.labels['kubernetes.io/metadata.name'] == 'default'
  |||, '\n'), '\n') + [self.loops(8)],

  // These compile, and have no value.
  failing: [
    'object.spec.nodeName == ""',
    'object.spec.containers[1].name == ""',
    'object.metadata.name > 1',
    '9223372036854775807 + size(object.metadata.name) > 0',
    '1 / (size(object.spec.containers) - 1) == 0',
    'int(object.metadata.name) == 0',
    'uint(-size(object.metadata.name)) == 0u',
    'quantity(object.metadata.name).isInteger()',
    'object.metadata.name.matches(object.metadata.name + "(")',
    'object.?spec.?nodeName.value() == ""',
    'object.metadata.name.substring(99) == ""',
    self.loops(9),
  ],

  // The limit on cost lies between 8 and 9 of these.
  loops(count):: std.foldl(
    function(inner, depth) '[1, 2, 3, 4].all(n%d, %s)' % [depth, inner],
    std.range(1, count),
    'n1 > 0'
  ),
}
