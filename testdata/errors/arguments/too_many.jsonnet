local double(x) = x * 2;
double(1, 2)
