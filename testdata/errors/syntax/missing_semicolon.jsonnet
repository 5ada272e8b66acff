local port = 80
{ port: port, scheme: 'http' }
