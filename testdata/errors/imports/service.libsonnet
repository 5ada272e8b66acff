{
  new(port)::
    assert port > 0 : 'port must be positive, got %d' % port;
    { port: port },
}
