// go-jsonnet's logarithm is off for subnormal numbers, and the exponent that it prints comes from that.
local tiny = 2.2250738585072014e-308 / 3;
['%.10e' % tiny, '%G' % tiny, '%12.10g' % 5e-324, std.floor(std.log(5e-324))]
