{ helpers: { double(x): x * 2 } }
