local double(x) = x * 2;
double(error 'read late')
