// Output is scanned several bytes at a time, so put the awkward character at every position.
[
  std.join(' ', [std.repeat('.', offset) + character for character in ['"', '\\', '\n', '\u007f', 'é']])
  for offset in std.range(0, 17) + [31, 32, 33]
]
