// Huge numbers print in full, and fractions round to even at their 17th digit.
local numbers = [-0, 9007199254740993, 9223372036854775807, -1e19, 1e200, 1.7976931348623157e308, 0.1, 1e-4, 9.9999e-5, 1e-15, 1e-16, 5e-324, 1125899906842624.25, 1125899906842624.75, 0.99999999999999989];
{
  full: numbers,
  shortest: std.manifestJsonMinified(numbers),
  // Each template is parsed once. Its numbers are small, fractional, negative and huge.
  formatted: [
    template % { n: n }
    for template in ['%(n)d %(n)06d %(n)x %(n)41i|', '%(n)f %(n)8.2f %(n)08.1f ' + '%(n).0f %(n)-6.15f|']
    for n in [0, -0, 0.005, 9.995, 255, -3.5, 562949953421311, 1e40]
  ],
}
