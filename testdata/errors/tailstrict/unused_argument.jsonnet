local first(a, b) = a;
first(1, error 'forced by tailstrict') tailstrict
