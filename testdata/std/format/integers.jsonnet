{
  [format]: std.join('|', [format % n for n in [0, 42, -42, 7.9, 4294967296]])
  for format in ['%d', '%i', '%u', '%6d', '%-6d', '%06d', '%+d', '% d', '%.4d', '%+07.3d', '%ld', '%o', '%#o', '%x', '%#X', '%#08x']
}
