local port = { assert self.port > 0 : 'bad port %d' % self.port, port: -1 };
{
  checked_on_the_final_object: port { port: 80 },
  repaired_by_a_later_layer: port + { port: 0 } + { port: 443 },
  with_super_and_locals: { a: 1 } + { local below = super.a, assert self.a > below, a: 2 },
  names_do_not_check: [std.objectFields(port), std.length(port), 'port' in port, std.type(port)],
  hidden_child_unchecked: { child:: port },
  // The assert reads the variable that is being computed.
  reentrant: local o = { assert x == 1, a: 1 }, x = o.a; x,
  expression: assert 1 < 2; assert true : 'unread'; 'passed',
}
