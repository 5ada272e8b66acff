{
  scalars: ['' + null, '' + true, 1.5 + '', '' + 1e21, '' + 0.1],
  empty: ['' + [], '' + {}],
  nested: 'é: ' + { b: [1, 'two\n', {}], a: null, hidden:: error 'unread' },
  on_the_left: [[1], 'a'] + '!',
}
