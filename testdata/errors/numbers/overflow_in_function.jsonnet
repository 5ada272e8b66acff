local scale(x) = x * 1e308;
scale(10)
