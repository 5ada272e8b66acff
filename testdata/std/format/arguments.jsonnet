local computed = std.join('', ['%s', '-%s']);
{
  single_value: ['%s' % 'a', '%s' % [[1]], '%s' % null],
  by_name: '%(b)s %(a)03d %(b)s %(a b)s 100%%' % { a: 7, b:: 'hidden', 'a b': 'spaced', unread: error 'unread' },
  from_self: { name: 'base', text: 'I am %(name)s' % self } + { name: 'derived' },
  // Both are strings here, so swapping them would go unnoticed by a type check.
  order: [std.format('<%s>', '[%s]'), std.format(vals='[%s]', str='<%s>'), std.mod('<%s>', '[%s]')],
  computed_format: [computed % [1, 2], std.format(computed, ['a', 'b'])],
  one_site_many_formats: [format % 255 for format in ['%d', '%x', '%d', '%o']],
}
