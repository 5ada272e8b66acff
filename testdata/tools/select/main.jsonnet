{
  broken: error 'this field is never evaluated',
  'cart-service': { ports: [{ port: 80 }, { port: 443 }] },
  data: { 'app.yaml': 'debug: true\n', "it's": 1, '': 2 },
  hidden:: { files: { 'a.json': 1, 'b.json': 2 } },
}
