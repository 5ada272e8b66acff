local shared = { a: [1, { b: 2 }] };
{
  across_types: [1 == '1', null == false, [] == {}, 0 == false, null == (function() 1)],
  deep: [shared == shared, shared == { a: [1, { b: 2 }] }, shared != { a: [1, { b: 3 }] }],
  hidden_fields_ignored: { a: 1, b:: error 'unread' } == { a: 1 },
  layers_ignored: { a: 1 } + { a+: 1, b: 3 } == { b: 3, a: 2 },
  built_strings: 'ab' + 'é' == 'a' + 'bé',
  lengths_first: [error 'unread'] == [1, 2],
  keys_first: { a: error 'unread' } == { b: error 'unread' },
  stops_at_a_difference: [1, error 'unread'] == [2, error 'unread'],
}
