local probe = { found: 'a' in super };
{
  no_parent: probe.found,
  below: ({ a: error 'unread' } + probe).found,
  hidden_below: ({ a:: 1 } + probe).found,
  above: (probe + { a: 1 }).found,
  same_layer: { a: 1, found: 'a' in super }.found,
  through_a_sum: ({ a: 1 } + ({} + probe)).found,
  not_the_enclosing_parent: ({ a: 1 } + { child: probe }).child.found,
  computed: ({ ab: 1 } + { found: ('a' + 'b') in super }).found,
}
