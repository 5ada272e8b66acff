local ports = [80, 443];
ports[2]
