{
  [std.toString(x)]: std.toString({
    abs: std.abs(x),
    ceil: std.ceil(x),
    floor: std.floor(x),
    round: std.round(x),
    sign: std.sign(x),
  })
  for x in [-2.5, -0.25, -0, 0, 0.49999999999999994, 0.5, 1.5, 2.5, 4503599627370497]
}
