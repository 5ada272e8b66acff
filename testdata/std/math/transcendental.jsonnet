// Six places only, since math libraries differ in the last digit.
std.mapWithKey(function(_, x) std.round(x * 1e6), {
  sin: std.sin(1),
  cos: std.cos(1),
  tan: std.tan(1),
  asin: std.asin(0.5),
  acos: std.acos(0.5),
  atan: std.atan(2),
  atan2: std.atan2(-1, -2),
  exp: std.exp(2),
  log: std.log(10),
  log2: std.log2(10),
  log10: std.log10(2),
  pow: std.pow(2, 0.3),
  deg2rad: std.deg2rad(90),
  rad2deg: std.rad2deg(1),
})
