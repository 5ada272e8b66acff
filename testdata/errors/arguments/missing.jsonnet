local url(host, port, scheme='http') = scheme + host + port;
url('localhost')
