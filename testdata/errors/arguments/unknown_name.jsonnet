local url(host, port=80) = host + port;
url('localhost', prot=443)
