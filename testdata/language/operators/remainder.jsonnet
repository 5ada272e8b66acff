// `%` by a whole literal has inline code for whole, non-negative dividends, and must fall back for the rest.
local dividends = [0, -0, 6, 7, 8, -8, -7, 7.5, 0.25, 562949953421311, 562949953421312, 9007199254740993, 1e300, 5e-324];
local direct(x) = x % 7, identity(x) = x, speculated(x) = identity(x % 7), literalFirst(x) = 100 % 7 + x % 1;
[[f(x) for x in dividends] for f in [direct, speculated, literalFirst]] + [direct('<%d>'), speculated('<%03d>')]
