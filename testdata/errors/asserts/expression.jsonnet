local half(n) = assert n % 2 == 0; n / 2;
half(3)
