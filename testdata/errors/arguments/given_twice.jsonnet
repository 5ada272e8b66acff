local url(host, port=80) = host + port;
url('localhost', host='example')
